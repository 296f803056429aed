"""API keys. These routes need the service's own key."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request

from notegrove.api.calls import Call
from notegrove.contract.curation import Paged
from notegrove.contract.keys import ApiKey, CreatedKey, KeyPage, NewKey
from notegrove.memory.keyring import Keyring
from notegrove.recall import browse

router = APIRouter(prefix="/v1", tags=["keys"])


async def _keyring(call: Call, request: Request) -> Keyring:
    call.administering()
    keyring: Keyring = request.app.state.keyring
    return keyring


Keys = Annotated[Keyring, Depends(_keyring)]


@router.post("/keys")
async def create_key(keyring: Keys, request: NewKey) -> CreatedKey:
    """Makes a key for some namespaces. Its secret is in this reply and nowhere else."""
    return await keyring.issue(request)


@router.get("/keys")
async def list_keys(call: Call, query: Annotated[Paged, Query()]) -> KeyPage:
    """Keys, oldest first, without their secrets."""
    return await browse.list_keys(call.administering(), query)


@router.delete("/keys/{key_id}")
async def revoke_key(keyring: Keys, key_id: str) -> ApiKey:
    """Revokes a key. Every process refuses it within two seconds."""
    return await keyring.revoke(key_id)
