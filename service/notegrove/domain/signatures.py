"""SimHash and MinHash as index tokens. Notes that share a token are candidates for being duplicates.

These are stored, so a change to them needs a migration.
"""

import hashlib
from datetime import UTC
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from notegrove.contract.ids import digest
from notegrove.domain.records import StoredNote
from notegrove.language.text import fold, one_line, terms

# Two hashes within 3 bits of each other agree in at least one of 4 bands.
SIMHASH_BANDS = 4
# 12 bands of 4 values find 96% of the pairs that share 70% of their terms.
MINHASH_BANDS, MINHASH_ROWS = 12, 4
HASHED_CHARACTERS = 4_000


def signatures(namespace: str, note: StoredNote) -> list[str]:
    text = digest(one_line(fold(note.content)))
    bands = [
        *_simhash_bands(features := _features(note.content)),
        *_minhash_bands(features),
        text,
        # Among many notes with one text, these put the one with the same circumstances first.
        (text, note.time.astimezone(UTC).isoformat()),
        (text, note.speaker, note.type, note.outcome, sorted(map(repr, note.metadata.items()))),
    ]
    return [digest(namespace, note.layer, at, band)[:12] for at, band in enumerate(bands)]


def matching_stage(one: str, other: str) -> str:
    """The first of the three stages that finds one of two duplicates from the other."""
    for stage, bands in (("simhash", _simhash_bands), ("minhash", _minhash_bands)):
        if any(a == b for a, b in zip(bands(_features(one)), bands(_features(other)), strict=True)):
            return stage
    return "vector"


def _features(text: str) -> list[bytes]:
    return [term.encode() for term in set(terms(text[:HASHED_CHARACTERS]))] or [b""]


def _simhash_bands(features: list[bytes]) -> list[list[int]]:
    return list(simhash(features).reshape(SIMHASH_BANDS, -1).tolist())


@cache
def _blank_minhash() -> Any:
    # It brings SciPy, which would add half a second to each start.
    from datasketch import MinHash

    return MinHash(MINHASH_BANDS * MINHASH_ROWS, seed=1, scheme="affine32")


def _minhash_bands(features: list[bytes]) -> list[list[int]]:
    minhash = _blank_minhash().copy()
    minhash.update_batch(features)
    return list(minhash.hashvalues.reshape(MINHASH_BANDS, -1).tolist())


def simhash(features: list[bytes]) -> NDArray[np.uint8]:
    """64 bits, as 8 bytes. Each bit is what most features' hashes have there."""
    hashes = np.frombuffer(
        b"".join(hashlib.blake2b(feature, digest_size=8).digest() for feature in features), np.uint8
    )
    votes = np.unpackbits(hashes).reshape(len(features), 64).sum(axis=0)
    return np.packbits(2 * votes >= len(features))
