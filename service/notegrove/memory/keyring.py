"""Issues, checks and revokes API keys."""

import hashlib
import hmac
import logging
import secrets
import time

from notegrove.contract.errors import NotConfigured, NotFound, Unauthorized
from notegrove.contract.ids import new_id
from notegrove.contract.keys import ApiKey, CreatedKey, NewKey
from notegrove.domain.access import ADMIN, LOCAL, Grant
from notegrove.graph import keys
from notegrove.runtime.engine import Engine

log = logging.getLogger(__name__)

SECRET_PREFIX = "ngk_"
# So a key that another process revokes still works here for this long.
REMEMBER_SECONDS = 2.0


class Keyring:
    def __init__(self, engine: Engine, admin_key: str | None) -> None:
        self._engine = engine
        self._admin_hash = admin_key and _hashed(admin_key.encode())
        self._grants: dict[str, Grant] = {}
        self._store_has_keys: bool | None = None
        self._forget_at = 0.0

    async def grant_of(self, authorization: str) -> Grant:
        if time.monotonic() > self._forget_at:
            self.forget()
        scheme, _, secret = authorization.partition(" ")
        secret = secret.strip() if scheme.lower() == "bearer" else ""
        hashed = _hashed(secret.encode("latin-1"))
        if self._admin_hash and hmac.compare_digest(hashed, self._admin_hash):
            return ADMIN
        if secret.startswith(SECRET_PREFIX):
            return await self._stored_grant(hashed)
        if not self._admin_hash:
            # A process that was started without the setting must not open a team's store.
            if self._store_has_keys is None:
                self._store_has_keys = bool(await keys.page(self._engine.database, "", 1))
            if not self._store_has_keys:
                return LOCAL
        raise Unauthorized("send a valid key as `Authorization: Bearer KEY`; commands read NOTEGROVE_API_KEY")

    async def _stored_grant(self, hashed: str) -> Grant:
        # An answer that arrives after a revocation goes into the table that was dropped.
        grants = self._grants
        if hashed not in grants:
            key = await keys.with_hash(self._engine.database, hashed)
            if key is None:
                raise Unauthorized("this key is unknown, or was revoked")
            prefixes = ("",) if key.all_namespaces else tuple(key.prefixes)
            grants[hashed] = Grant(f"key:{key.id}", tuple(key.namespaces), prefixes, key.access == "write")
        return grants[hashed]

    def forget(self) -> None:
        self._grants, self._store_has_keys = {}, None
        self._forget_at = time.monotonic() + REMEMBER_SECONDS


async def issue(engine: Engine, grant: Grant, wanted: NewKey) -> CreatedKey:
    if grant is LOCAL:
        raise NotConfigured(
            "Start the service with NOTEGROVE_API_KEY set. That key is the one that manages the others."
        )
    secret = SECRET_PREFIX + secrets.token_urlsafe(32)
    key = ApiKey(**wanted.model_dump(), id=new_id(), created_at=engine.clock())
    await keys.create(engine.database, key, _hashed(secret.encode()))
    log.info("The key %s was created", key.id)
    return CreatedKey(**key.model_dump(), secret=secret)


async def revoke(engine: Engine, key_id: str) -> ApiKey:
    key = await keys.delete(engine.database, key_id)
    if key is None:
        raise NotFound(f"there is no key with the id {key_id!r:.80}")
    log.info("The key %s was revoked", key.id)
    return key


def _hashed(secret: bytes) -> str:
    """An issued key has 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret).hexdigest()
