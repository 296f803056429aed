"""Puts different embedders' cosines on one scale, so that thresholds and weights hold for all."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Each question is answered by the statement beside it, and has nothing to do with the others.
PROBES = [
    ("What does she drink in the morning?", "Noor starts every day with a pot of green tea."),
    ("Why did the deployment fail?", "The release was rolled back because a certificate had expired."),
    ("Where is the spare key?", "There is a second key under the flowerpot by the back door."),
    ("Which instrument is he learning?", "Tomas has been taking cello lessons since the autumn."),
    ("How much is the rent?", "The flat costs 900 euros a month, heating included."),
    ("Who won the match?", "Our team beat the visitors three to one on Saturday."),
    ("她对什么过敏？", "小林不能吃花生，一吃就起疹子。"),
    ("火车几点出发？", "去成都的列车早上七点半开。"),
]
# An embedder that cannot tell the probes apart must not blow its noise up.
LEAST_SPREAD = 0.1


class Prefixes(NamedTuple):
    """What some models need before a text. Vectors that were made with other ones do not compare."""

    query: str
    document: str


NO_PREFIXES = Prefixes("", "")


@dataclass(frozen=True)
class Scale:
    unrelated: float
    related: float

    def of(self, cosine: float) -> float:
        """0 for texts that have nothing to do with each other, and 1 for a question and its answer."""
        return (cosine - self.unrelated) / (self.related - self.unrelated)

    def cosine(self, similarity: float) -> float:
        return self.unrelated + similarity * (self.related - self.unrelated)


def measure_scale(questions: NDArray[np.float32], statements: NDArray[np.float32]) -> Scale:
    cosines = questions @ statements.T
    own = np.eye(len(cosines), dtype=bool)
    unrelated = float(cosines[~own].mean())
    return Scale(unrelated, max(float(cosines[own].mean()), unrelated + LEAST_SPREAD))
