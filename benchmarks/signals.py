"""What each ranking signal is worth, and whether its weight generalises: python -m benchmarks.signals.

It reads the signals of every candidate from `explain`, and ranks them again here: with one signal left
out, and with weights that were fitted on the other conversations only.
"""

from dataclasses import dataclass
from statistics import fmean

import numpy as np
from scipy.optimize import minimize

from benchmarks.datasets import Conversation
from benchmarks.recall import data_options, data_sets
from benchmarks.service import Api, running_service
from notegrove.domain.ranking import WEIGHTS

NAMES = [*WEIGHTS, "reranker"]
# These express a policy, or never occur in the data, so they are not fitted.
FIXED = ("freshness", "outdated")
SHRINKAGE = 1e-3
# The most that a search can return without fetching more candidates than it does for ten.
DEPTH = 30


@dataclass(frozen=True)
class Table:
    signals: np.ndarray
    """A row for each hit, with the shipped weights applied."""
    shares: np.ndarray
    """How much of the evidence each hit is."""


def tables(api: Api, namespace: str, conversation: Conversation, mode: str) -> list[Table]:
    found = []
    for question in conversation.answerable:
        options = {
            "now": conversation.now,
            "mode": mode,
            "top_k": DEPTH,
            "explain": True,
            "track_hits": False,
        }
        hits = api.post("/v1/search", namespace=namespace, query=question.text, **options)["hits"]
        signals = [[hit["explain"]["signals"].get(name, 0.0) for name in NAMES] for hit in hits]
        shares = [(hit["metadata"]["label"] in question.evidence) / len(question.evidence) for hit in hits]
        found.append(Table(np.array(signals), np.array(shares)))
    return found


def recalls(data: list[Table], factors: np.ndarray) -> list[float]:
    return [table.shares[np.argsort(-table.signals @ factors)[:10]].sum() for table in data]


def fit(data: list[Table]) -> np.ndarray:
    """Factors for the shipped weights, by a softmax over each question's hits. They start from nothing."""
    signals, shares = np.stack([t.signals for t in data]), np.stack([t.shares for t in data])
    shipped = np.array([WEIGHTS.get(name, 1.0) for name in NAMES])

    def loss(factors: np.ndarray) -> tuple[float, np.ndarray]:
        scores = signals @ factors
        scores -= scores.max(axis=1, keepdims=True)
        log_chances = scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))
        errors = np.exp(log_chances) * shares.sum(axis=1, keepdims=True) - shares
        value = -(shares * log_chances).sum() / len(data) + SHRINKAGE * ((factors * shipped) ** 2).sum()
        return value, np.einsum("qh,qhs->s", errors, signals) / len(
            data
        ) + 2 * SHRINKAGE * factors * shipped**2

    bounds = [(1, 1) if name in FIXED else (None, None) for name in NAMES]
    return minimize(loss, np.zeros(len(NAMES)), jac=True, bounds=bounds).x


def report_held_out(by_conversation: dict[str, list[Table]], mode: str) -> None:
    print(f"\n| Held out, {mode} | Recall@10 |\n|---|---|")
    everything = []
    for name, own in by_conversation.items():
        others = [table for other, data in by_conversation.items() if other != name for table in data]
        everything += (held_out := recalls(own, fit(others)))
        print(f"| {name} | {fmean(held_out):.3f} |")
    print(f"| all | {fmean(everything):.3f} |")
    factors = fit([table for data in by_conversation.values() for table in data])
    print(
        "Fitted on all:",
        {name: round(WEIGHTS.get(name, 1.0) * f, 2) for name, f in zip(NAMES, factors.tolist(), strict=True)},
    )


def report_ablation(by_set: dict[str, list[Table]]) -> None:
    print("\n| Without | " + " | ".join(by_set) + " |\n|---|" + "---|" * len(by_set))
    kept = {left_out: set(NAMES) - {left_out} for left_out in ["nothing", *WEIGHTS]}
    kept["all but meaning and words"] = {"meaning", "words"}
    for left_out, names in kept.items():
        factors = np.array([name in names for name in NAMES], float)
        print(
            f"| {left_out} | "
            + " | ".join(f"{fmean(recalls(data, factors)):.3f}" for data in by_set.values())
            + " |"
        )


def main() -> None:
    parser = data_options(__doc__)
    parser.add_argument("--modes", nargs="+", default=["fast"], choices=["fast", "deep"])
    options = parser.parse_args()
    with running_service(options.url) as api:
        loaded = {
            name: [(api.load(c.notes), c) for c in conversations]
            for name, conversations in data_sets(options).items()
        }
        fast = {
            name: {c.name: tables(api, ns, c, "fast") for ns, c in pairs} for name, pairs in loaded.items()
        }
        report_ablation(
            {name: [table for data in found.values() for table in data] for name, found in fast.items()}
        )
        report_held_out(fast["LoCoMo"], "fast")
        if "deep" in options.modes:
            report_held_out({c.name: tables(api, ns, c, "deep") for ns, c in loaded["LoCoMo"]}, "deep")


if __name__ == "__main__":
    main()
