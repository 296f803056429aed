"""Fits the model for one embedder, given its vectors of the examples."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.utils.extmath import randomized_svd

from notegrove.domain.intent import WORD_SLOTS, Array, IntentModel, word_slots
from notegrove.language.text import terms
from notegrove.providers.intent.examples import Examples

Pairs = Sequence[tuple[str, str]]

FREEDOM = 4.0
MAP_STIFFNESS, CONTRAST_STIFFNESS = 5.0, 10.0
# Beside where the memories of similar requests lie: how much the request's own topic counts, and being lasting.
TOPIC_SHARE, LASTING_SHARE = 0.1, 0.07
# Beside where the answers to similar questions lie: how much telling of a change counts.
CHANGE_SHARE = 0.025
FEWEST_PER_RELATION = 5
# To miss a relation costs more than to look at one in vain.
NEEDED_WEIGHT = 4.0
FEWEST_PER_TERM, TOPICS = 4, 128
# Added to the share of notes that have a term, so that the rarest are not the most telling.
COMMONNESS_FLOOR = 0.003


def fit(
    examples: Examples, query_vectors: Mapping[str, Array], note_vectors: Mapping[str, Array]
) -> IntentModel:
    # Embedders differ in how far their vectors spread, so all is fitted on centred vectors of length 1.
    queries, notes = _Space(query_vectors), _Space(note_vectors)
    texts, labels = zip(*examples.kinds, strict=True)
    of_kinds = LogisticRegression(C=FREEDOM, max_iter=300).fit(queries.with_words(texts), labels)
    texts, needed = zip(*examples.relations, strict=True)
    listed = [name for names in needed for name in names]
    relations = sorted(name for name in set(listed) if listed.count(name) >= FEWEST_PER_RELATION)
    features = queries.with_words(texts)
    of_relations = [
        LogisticRegression(C=FREEDOM, class_weight={True: NEEDED_WEIGHT}, max_iter=300).fit(
            features, [name in names for names in needed]
        )
        for name in relations
    ]
    models = [of_kinds, *of_relations]
    weights = queries.uncentred(
        np.vstack([model.coef_ for model in models]).T, np.hstack([model.intercept_ for model in models])
    )
    wording = LogisticRegression(C=FREEDOM, max_iter=300).fit(
        _words([*examples.changes, *examples.unchanged]),
        [True] * len(examples.changes) + [False] * len(examples.unchanged),
    )
    vocabulary, topics, topic_terms = _expected_terms([*examples.bearing, *examples.answers], queries)
    change = CHANGE_SHARE * notes.contrast(examples.changes, examples.unchanged) * notes.spread
    answering = queries.uncentred(_mapping(examples.answers, queries, notes), change)
    return IntentModel(
        of_kinds.classes_.tolist(),
        relations,
        vocabulary,
        weights,
        _bearing(examples, queries, notes),
        _scaled(answering, [], examples.answers, queries, notes),
        topics,
        topic_terms,
        wording.coef_[0],
    )


def _mapping(pairs: Pairs, queries: "_Space", notes: "_Space") -> Array:
    asked, said = zip(*pairs, strict=True)
    ridge = Ridge(MAP_STIFFNESS, fit_intercept=False).fit(queries.centred(asked), notes.centred(said))
    return np.asarray(ridge.coef_.T)


def _bearing(examples: Examples, queries: "_Space", notes: "_Space") -> Array:
    passing = [*(remark for _, remark in examples.passing), *examples.changes, *examples.unchanged[1::2]]
    lasting = notes.contrast([memory for _, memory in examples.bearing], passing)
    bearing = queries.uncentred(
        _mapping(examples.bearing, queries, notes) + TOPIC_SHARE * np.eye(len(lasting), dtype=np.float32),
        LASTING_SHARE * lasting * notes.spread,
    )
    return _scaled(bearing, examples.passing, examples.bearing, queries, notes)


def _scaled(mapping: Array, zeros: Pairs, ones: Pairs, queries: "_Space", notes: "_Space") -> Array:
    """With two more columns, for the products that such pairs have. With no pairs, an average note is meant."""

    def above_average(pairs: Pairs) -> float:
        asked, said = zip(*pairs, strict=True)
        sought = queries.raw(asked) @ mapping[:-1] + mapping[-1]
        return float((sought * (notes.raw(said) - notes.mean)).sum(axis=1).mean())

    # The product with an average note differs from query to query, and the distance from that hardly does.
    scale = np.tile(mapping @ notes.mean, (2, 1)).T
    scale[-1] += above_average(zeros) if zeros else 0.0, above_average(ones)
    return np.hstack([mapping, scale])


def _expected_terms(pairs: Pairs, queries: "_Space") -> tuple[list[str], Array, Array]:
    """A note's vector blurs one telling word among many, and its terms do not."""
    asked, said = zip(*pairs, strict=True)
    counts = Counter(term for note in set(said) for term in set(terms(note)))
    vocabulary = sorted(term for term, count in counts.items() if count >= FEWEST_PER_TERM)
    held = MultiLabelBinarizer(classes=vocabulary, sparse_output=True).fit_transform(
        [term for term in terms(note) if counts[term] >= FEWEST_PER_TERM] for note in said
    )
    telling = held @ sparse.diags(1 / np.sqrt(np.ravel(held.mean(axis=0)) + COMMONNESS_FLOOR))
    # Ridge regression, reduced to the few directions that carry most of what it predicts.
    centred = queries.centred(asked)
    centre = centred.mean(axis=0)
    centred -= centre
    spreads, axes = np.linalg.eigh(centred.T @ centred)
    whitening = axes / np.sqrt(spreads + MAP_STIFFNESS)
    left, sizes, right = randomized_svd((telling.T @ (centred @ whitening)).T, TOPICS, random_state=0)
    topics = whitening @ left * sizes
    return vocabulary, queries.uncentred(topics, -centre @ topics), right


def _words(texts: Sequence[str]) -> sparse.csr_matrix:
    held = sparse.lil_matrix((len(texts), WORD_SLOTS), dtype=np.float32)
    for row, slots in enumerate(map(word_slots, texts)):
        held[row, slots] = 1 / np.sqrt(len(slots) or 1)
    return held.tocsr()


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
        return sparse.hstack([sparse.csr_matrix(self.centred(texts)), _words(texts)], format="csr")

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
