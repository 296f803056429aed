"""What each ranking signal is worth, and whether its weight generalises: python -m benchmarks.signals.

It reads the signals of each question's best hits from `explain`, and ranks them again here: with some left
out, and with weights that were fitted on the other sets only.
"""

from dataclasses import dataclass
from statistics import fmean

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

from benchmarks.datasets import Conversation, read_story
from benchmarks.facts import STORIES
from benchmarks.recall import data_options, data_sets
from benchmarks.service import Api, running_service
from notegrove.domain.ranking import WEIGHTS

# The others express a policy, or hardly occur in the data.
FITTED = [name for name in WEIGHTS if name not in ("freshness", "exact_token")]
NAMES = [*FITTED, "freshness", "exact_token", "replaces", "outdated", "newer_twin"]
SHRINKAGE = 3e-4
# The most that a search can return without fetching more candidates than it does for ten.
HITS = 30


@dataclass(frozen=True)
class Table:
    signals: np.ndarray
    """A row for each hit, with the shipped weights applied."""
    shares: np.ndarray
    """How much of the evidence each hit is."""
    depth: int


def tables(api: Api, conversation: Conversation) -> list[Table]:
    options = {"now": conversation.now, "top_k": HITS, "explain": True, "track_hits": False}
    namespace, found = api.load(conversation.notes), []
    for question in conversation.answerable:
        hits = api.post("/v1/search", namespace=namespace, query=question.text, **options)["hits"]
        signals = [[hit["explain"]["signals"].get(name, 0.0) for name in NAMES] for hit in hits]
        shares = [
            (hit["metadata"].get("label") in question.evidence) / len(question.evidence) for hit in hits
        ]
        found.append(Table(np.array(signals), np.array(shares), conversation.depth))
    return found


def recall(data: list[Table], factors: np.ndarray) -> float:
    return fmean(table.shares[np.argsort(-table.signals @ factors)[: table.depth]].sum() for table in data)


def fit(sets: list[list[Table]]) -> np.ndarray:
    """Factors for the shipped weights. Each piece of evidence is set against all other hits."""
    whole = [(table, len(data) * len(sets)) for data in sets for table in data if len(table.shares) == HITS]
    signals = np.stack([table.signals for table, _ in whole])
    shares = np.stack([table.shares / count for table, count in whole])
    shipped = np.array([WEIGHTS[name] if name in FITTED else 0.0 for name in NAMES])

    def loss(factors: np.ndarray) -> tuple[float, np.ndarray]:
        scores = signals @ factors
        rivals = np.where(shares > 0, -np.inf, scores)
        against = logsumexp(rivals, axis=1, keepdims=True)
        behind = against - scores - 1
        pulls = shares * expit(behind)
        errors = np.exp(rivals - against) * pulls.sum(axis=1, keepdims=True) - pulls
        value = (shares * np.logaddexp(0, behind)).sum() + SHRINKAGE * ((factors * shipped) ** 2).sum()
        return value, np.einsum("qh,qhs->s", errors, signals) + 2 * SHRINKAGE * factors * shipped**2

    bounds = [(None, None) if name in FITTED else (1, 1) for name in NAMES]
    return minimize(loss, np.zeros(len(NAMES)), jac=True, bounds=bounds).x


def report(by_set: dict[str, list[Table]]) -> None:
    def row(title: str, factors: list[np.ndarray]) -> None:
        cells = (f"{recall(data, own):.3f}" for data, own in zip(by_set.values(), factors, strict=True))
        print(f"| {title} | {' | '.join(cells)} |")

    print(f"| | {' | '.join(by_set)} |\n|---|{'---|' * len(by_set)}")
    row("Shipped weights", [np.ones(len(NAMES))] * len(by_set))
    row("Fitted on the other sets", [fit([by_set[o] for o in by_set if o != name]) for name in by_set])
    for left_out in [["bridge", "fact", "replaces"], *([name] for name in [*FITTED, "freshness"])]:
        title = "Without " + ", ".join(f"`{name}`" for name in left_out)
        row(title, [np.array([name not in left_out for name in NAMES], float)] * len(by_set))
    factors = fit(list(by_set.values())).tolist()
    print(
        "\nFitted on all:",
        {name: round(WEIGHTS[name] * f, 2) for name, f in zip(FITTED, factors, strict=False)},
    )


def main() -> None:
    options = data_options(__doc__).parse_args()
    sets = data_sets(options) | {"stories": [read_story(path) for path in sorted(STORIES.rglob("*.json"))]}
    with running_service(options.url) as api:
        report(
            {name: [table for each in found for table in tables(api, each)] for name, found in sets.items()}
        )


if __name__ == "__main__":
    main()
