"""Fits the weights that tell whether a later note has changed an answer, and prints them.

python -m training.sequels --locomo FILE --chats FILE. Long conversations teach it how many later notes are
near a hit and change nothing. The first set of stories is left out, to be scored on.
"""

import asyncio
import tempfile
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.datasets import Conversation, Question, read_story
from benchmarks.facts import STORIES
from benchmarks.recall import data_options, data_sets
from benchmarks.service import running_service, shared_neo4j
from notegrove.app.wiring import open_engine
from notegrove.config.settings import Settings
from notegrove.contract.search import Query
from notegrove.domain.sequels import WEIGHTS, Signs
from notegrove.recall.search import recall
from notegrove.runtime.tenant import Tenant

SHRINKAGE = 0.3


@dataclass(frozen=True)
class Choice:
    signs: np.ndarray
    """A row for each later note."""
    wanted: np.ndarray
    """The share of the answer that each is. With none, the best hit still holds."""


def choice(question: Question, old: str, signs: dict[str, Signs]) -> Choice | None:
    """Notes are named by their labels. A question teaches nothing if neither side has its answer."""
    if old in question.evidence:
        signs = {label: own for label, own in signs.items() if label not in question.evidence}
    wanted = np.array([label in question.evidence for label in signs], float)
    if not (signs and (old in question.evidence or wanted.any())):
        return None
    rows = [[own[name] for name in WEIGHTS] for own in signs.values()]
    return Choice(np.array(rows, float), wanted / (wanted.sum() or 1))


def fit(choices: list[Choice]) -> dict[str, float]:
    signs = np.concatenate([each.signs for each in choices])
    wanted = np.concatenate([each.wanted for each in choices])
    asked = np.repeat(np.arange(len(choices)), [len(each.wanted) for each in choices])
    shrinkage = np.array([SHRINKAGE * (name != "bias") for name in WEIGHTS])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.minimum(signs @ weights, 50))
        totals = 1 + np.bincount(asked, odds)
        value = np.log(totals).sum() - wanted @ signs @ weights + shrinkage @ weights**2
        return value, (odds / totals[asked] - wanted) @ signs + 2 * shrinkage * weights

    return dict(
        zip(WEIGHTS, minimize(loss, np.zeros(len(WEIGHTS)), jac=True).x.round(2).tolist(), strict=True)
    )


async def choices_in(tenant: Tenant, conversation: Conversation, labels: dict[str, str]) -> list[Choice]:
    found = []
    for question in conversation.answerable:
        query = Query(query=question.text, now=datetime.fromisoformat(conversation.now))
        [recalled] = await recall([(tenant, query)], 10)
        if change := recalled.change:
            signs = {labels[note_id]: own for note_id, own in change.signs.items() if note_id in labels}
            found.append(choice(question, labels.get(change.old, ""), signs))
    return list(filter(None, found))


async def main() -> None:
    conversations = [
        each for found in data_sets(data_options(__doc__).parse_args()).values() for each in found
    ]
    conversations += map(read_story, sorted(STORIES.glob("*/*.json")))
    choices = []
    with shared_neo4j() as neo4j, tempfile.TemporaryDirectory() as folder:
        with running_service(**neo4j) as api:
            namespaces = [api.load(conversation.notes) for conversation in conversations]
            labels = [api.labels(namespace) for namespace in namespaces]
        async with open_engine(Settings(**neo4j, data_dir=Path(folder))) as engine:
            for namespace, conversation, own in zip(namespaces, conversations, labels, strict=True):
                choices += await choices_in(Tenant(engine, namespace, "training"), conversation, own)
    print(fit(choices))


if __name__ == "__main__":
    asyncio.run(main())
