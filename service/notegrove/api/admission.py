"""How much may come in: the size of a body, the requests and bytes in hand at once, and whose turn it is."""

import asyncio
from collections import Counter, deque
from contextlib import ExitStack

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from notegrove.api.failures import failure_of
from notegrove.contract import limits
from notegrove.contract.errors import NotegroveError, TooLarge, TooManyRequests, TooSlow
from notegrove.domain.access import Grant
from notegrove.runtime.turns import Turns

_TOO_LARGE = (
    f"the body is over {limits.BODY_BYTES // 2**20} MB; send fewer notes at a time, or use `notegrove import`"
)
_READING_POSTS = ("/v1/search", "/v1/context", "/v1/profile", "/v1/graph/query")


class _Allowance:
    """One tenant's key gets half, so that it cannot shut the others out."""

    def __init__(self, total: int, what: str) -> None:
        self._total = total
        self._what = what
        self._held: Counter[str] = Counter()

    def take(self, grant: Grant, amount: int) -> None:
        if self._held.total() + amount > self._total:
            raise TooManyRequests(
                f"the service takes {self._total:,} {self._what} at once; try again shortly"
            )
        share = (self._total + 1) // 2
        if not grant.is_admin and self._held[grant.actor] + amount > share:
            raise TooManyRequests(f"one key may have {share:,} {self._what} at once; try again shortly")
        self._held[grant.actor] += amount

    def give_back(self, grant: Grant, amount: int) -> None:
        self._held -= Counter({grant.actor: amount})


class Admission:
    def __init__(self, app: ASGIApp, max_requests: int, turns: Turns) -> None:
        self._app = app
        self._turns = turns
        self._requests = _Allowance(max_requests, "requests")
        self._bytes = _Allowance(limits.BODY_BYTES_AT_ONCE, "bytes of bodies")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        grant = scope.get("state", {}).get("grant")
        if grant is None:
            # Health checks must be answered however busy the service is, and they read no body.
            await self._app(scope, receive, send)
            return
        with ExitStack() as held:
            try:
                stated = Headers(scope=scope).get("content-length", "")
                if stated.isdecimal() and int(stated) > limits.BODY_BYTES:
                    raise TooLarge(_TOO_LARGE)
                self._requests.take(grant, 1)
                held.callback(self._requests.give_back, grant, 1)
                body = await self._read(receive, grant, held)
            except NotegroveError as refusal:
                await failure_of(refusal)(scope, receive, send)
                return

            async def replay() -> Message:
                return body.popleft() if body else await receive()

            reads = scope["method"] == "GET" or scope["path"] in _READING_POSTS
            async with self._turns.taking(grant.actor, reads):
                await self._app(scope, replay, send)

    async def _read(self, receive: Receive, grant: Grant, held: ExitStack) -> deque[Message]:
        """A body that comes in chunks states no length, so it is counted as it arrives."""
        body: deque[Message] = deque()
        received = 0
        held.callback(lambda: self._bytes.give_back(grant, received))
        try:
            async with asyncio.timeout(limits.BODY_SECONDS):
                while not body or body[-1].get("more_body"):
                    body.append(await receive())
                    size = len(body[-1].get("body", b""))
                    if received + size > limits.BODY_BYTES:
                        raise TooLarge(_TOO_LARGE)
                    self._bytes.take(grant, size)
                    received += size
        except TimeoutError:
            raise TooSlow(f"the body did not arrive within {limits.BODY_SECONDS} seconds") from None
        return body
