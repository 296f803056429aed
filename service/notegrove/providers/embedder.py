"""What the service needs of an embedder."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from notegrove.contract.errors import ModelRefused

Vector = NDArray[np.float32]

DEFAULT_EMBEDDER = "ibm-granite/granite-embedding-107m-multilingual"


class Embedder(Protocol):
    """Vectors have length 1. Both calls raise `ModelUnavailable` when the model is away."""

    model: str

    async def embed_query(self, text: str) -> Vector: ...

    async def embed(self, texts: Sequence[str], as_queries: bool = False) -> list[Vector | ModelRefused]:
        """A vector for each text, or the reason why the model refused that one."""

    async def close(self) -> None: ...


def unit_vector(values: Sequence[float] | Vector) -> Vector | ModelRefused:
    vector = np.asarray(values, np.float32)
    length = float(np.linalg.norm(vector))
    if vector.ndim != 1 or not 0 < length < np.inf:
        return ModelRefused("the embedder returned an empty or invalid vector")
    return (vector / length).astype(np.float32)


def required(result: Vector | ModelRefused) -> Vector:
    if isinstance(result, ModelRefused):
        raise result
    return result
