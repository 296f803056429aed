"""Fits the model for one embedder, given its vectors of the examples."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge

from notegrove.domain.intent import WORD_SLOTS, Array, IntentModel, word_slots
from notegrove.providers.intent.examples import Examples

KIND_FREEDOM, RELATION_FREEDOM = 4.0, 4.0
MAP_STIFFNESS, CONTRAST_STIFFNESS = 5.0, 10.0
# Beside where the memories of similar requests lie: how much the request's own topic counts, and being lasting.
TOPIC_SHARE, LASTING_SHARE = 0.1, 0.07
FEWEST_PER_RELATION = 5
# To miss a relation costs more than to look at one in vain.
NEEDED_WEIGHT = 4.0


def fit(
    examples: Examples, query_vectors: Mapping[str, Array], note_vectors: Mapping[str, Array]
) -> IntentModel:
    # Embedders differ in how far their vectors spread, so all is fitted on centred vectors of length 1.
    queries, notes = _Space(query_vectors), _Space(note_vectors)
    texts, labels = zip(*examples.kinds, strict=True)
    of_kinds = LogisticRegression(C=KIND_FREEDOM, max_iter=300).fit(queries.with_words(texts), labels)
    texts, needed = zip(*examples.relations, strict=True)
    listed = [name for names in needed for name in names]
    relations = sorted(name for name in set(listed) if listed.count(name) >= FEWEST_PER_RELATION)
    features = queries.with_words(texts)
    of_relations = [
        LogisticRegression(C=RELATION_FREEDOM, class_weight={True: NEEDED_WEIGHT}, max_iter=300).fit(
            features, [name in names for names in needed]
        )
        for name in relations
    ]
    models = [of_kinds, *of_relations]
    weights = queries.uncentred(
        np.vstack([model.coef_ for model in models]).T, np.hstack([model.intercept_ for model in models])
    )
    change = notes.contrast(examples.changes, examples.unchanged)
    change_scale = [(notes.raw(side) @ change).mean() for side in (examples.unchanged, examples.changes)]
    arrays = weights, *_bearing(examples, queries, notes), change, np.array(change_scale)
    return IntentModel(of_kinds.classes_.tolist(), relations, *(array.astype(np.float32) for array in arrays))


def _bearing(examples: Examples, queries: "_Space", notes: "_Space") -> tuple[Array, Array]:
    requests, memories = zip(*examples.bearing, strict=True)
    remarks = [remark for _, remark in examples.passing]
    lasting = notes.contrast(memories, [*remarks, *examples.changes, *examples.unchanged[1::2]])
    ridge = Ridge(MAP_STIFFNESS, fit_intercept=False).fit(queries.centred(requests), notes.centred(memories))
    bearing = queries.uncentred(
        ridge.coef_.T + TOPIC_SHARE * np.eye(len(lasting)), LASTING_SHARE * lasting * notes.spread
    )

    def products(pairs: Sequence[tuple[str, str]]) -> Array:
        asked, said = zip(*pairs, strict=True)
        sought = queries.raw(asked) @ bearing[:-1] + bearing[-1]
        return np.asarray((sought * (notes.raw(said) - notes.mean)).sum(axis=1))

    # The product with an average note differs from request to request, and the distance from that hardly does.
    scale = np.tile(bearing @ notes.mean, (2, 1)).T
    scale[-1] += products(examples.passing).mean(), products(examples.bearing).mean()
    return bearing, scale


class _Space:
    def __init__(self, vectors: Mapping[str, Array]) -> None:
        self._vectors = vectors
        every = np.stack(list(vectors.values()))
        self.mean = every.mean(axis=0)
        self.spread = float(np.linalg.norm(every - self.mean, axis=1).mean()) or 1.0

    def raw(self, texts: Sequence[str]) -> Array:
        return np.stack([self._vectors[text] for text in texts])

    def centred(self, texts: Sequence[str]) -> Array:
        return np.asarray((self.raw(texts) - self.mean) / self.spread)

    def with_words(self, texts: Sequence[str]) -> sparse.csr_matrix:
        held = sparse.lil_matrix((len(texts), WORD_SLOTS), dtype=np.float32)
        for row, slots in enumerate(map(word_slots, texts)):
            held[row, slots] = 1 / np.sqrt(len(slots))
        return sparse.hstack([sparse.csr_matrix(self.centred(texts)), held], format="csr")

    def uncentred(self, weights: Array, bias: Array) -> Array:
        """The same weights for vectors as the embedder gives them, with the bias as the last row."""
        scaled = weights[: len(self.mean)] / self.spread
        return np.vstack([scaled, weights[len(self.mean) :], bias - self.mean @ scaled])

    def contrast(self, these: Sequence[str], others: Sequence[str]) -> Array:
        """What tells these texts from the others."""
        sides = np.repeat([1.0, -1.0], [len(these), len(others)])
        balance = (
            np.repeat([len(sides) / len(these), len(sides) / len(others)], [len(these), len(others)]) / 2
        )
        ridge = Ridge(CONTRAST_STIFFNESS).fit(self.centred([*these, *others]), sides, balance)
        return np.asarray(ridge.coef_ / self.spread)
