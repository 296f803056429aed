"""What the frameworks' adapters share. A memory that is away or slow never fails an agent's run."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Self, TypedDict

from notegrove.client import Client
from notegrove.client.models import Context
from notegrove.contract.errors import InvalidRequest, NotegroveError
from notegrove.domain.recalled import as_query

log = logging.getLogger("notegrove")

MAX_TOKENS, RECALL_SECONDS, STORE_SECONDS = 900, 2.0, 10.0
# Each write sends this many of the latest turns, so one that failed is made up for by the next.
RESENT_TURNS = 200


class Turn(TypedDict):
    role: str
    content: str


def checked(client: Client | None) -> Client:
    if client is not None and not isinstance(client, Client):
        raise InvalidRequest("client: expected a notegrove.Client, which serves async agents too")
    return client or Client()


@contextmanager
def logged(consequence: str) -> Iterator[None]:
    try:
        yield
    except NotegroveError as error:
        log.warning("%s: %s", consequence, error)


@dataclass(frozen=True)
class Recaller:
    client: Client
    max_tokens: int = MAX_TOKENS
    recall_seconds: float = RECALL_SECONDS

    def in_namespace(self, namespace: str) -> Self:
        return replace(self, client=self.client.in_namespace(namespace))

    def context(self, prompt: str, in_sight: dict[str, object] | None = None) -> Context | None:
        with logged("Nothing was recalled"):
            if query := as_query(prompt):
                client = self.client.with_limits(timeout=self.recall_seconds, retries=0)
                return client.context(query, max_tokens=self.max_tokens, in_sight=in_sight, track_hits=False)
        return None

    def recall(self, session: str | None, visible: Sequence[Turn]) -> str:
        """For the user's last turn. The visible ones have been stored, and are left out."""
        prompt = next((turn["content"] for turn in reversed(visible) if turn["role"] == "user"), "")
        context = self.context(prompt, {"session": session, "turns": len(visible)} if session else None)
        return context.text if context else ""

    def remember(self, session: str | None, history: Sequence[Turn]) -> None:
        """The model has yet to answer a history that ends with the user, so that waits no longer than a recall."""
        with logged("The turns were not stored, and will be sent again with the next"):
            if history:
                seconds = self.recall_seconds if history[-1]["role"] == "user" else STORE_SECONDS
                client = self.client.with_limits(timeout=seconds, retries=0)
                client.add_messages(history[-RESENT_TURNS:], session=session)
