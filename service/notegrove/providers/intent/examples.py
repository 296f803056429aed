"""The examples that the model is fitted on. They are invented, model-written and model-labelled."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

from notegrove.language.keywords import read_gist

FOLDER = Path(__file__).parent / "lines"


@dataclass(frozen=True)
class Examples:
    kinds: list[tuple[str, str]]
    """A query and its kind."""
    relations: list[tuple[str, list[str]]]
    """A query and the relations that it needs."""
    bearing: list[tuple[str, str]]
    """A request and a lasting thing that bears on it."""
    passing: list[tuple[str, str]]
    """A request and a remark on its topic that does not matter."""
    answers: list[tuple[str, str]]
    """A question about the present, and an old or a new answer."""
    changes: list[str]
    unchanged: list[str]

    def queries(self) -> list[str]:
        labelled = (*self.kinds, *self.relations, *self.bearing, *self.passing, *self.answers)
        return sorted({query for query, _ in labelled})

    def notes(self) -> list[str]:
        return sorted({note for _, note in (*self.bearing, *self.passing)} | {*self.changes, *self.unchanged})


def load_examples(share: float = 1) -> Examples:
    def rows(name: str) -> list[list[str]]:
        lines = [
            line
            for path in sorted(FOLDER.glob(f"{name}_*.tsv"))
            for line in path.read_text("utf-8").splitlines()
        ]
        return [line.split("\t") for line in Random(0).sample(lines, round(share * len(lines)))]

    queries, asking, bearing, standing, changes = map(
        rows, ("queries", "asking", "bearing", "standing", "changes")
    )
    lasting = [(request, memory) for memory, *requests in rows("lasting") for request in requests]
    requests = [row[0] for row in (*bearing[::3], *standing[::2], *lasting[::5])]
    return Examples(
        kinds=[(query, kind) for kind, *_, query in (*queries, *asking)]
        + [(request, "request") for request in requests]
        + [(row[3], "fact") for row in changes[::4]]
        + [(keywords, "lookup") for keywords in _keywords([row[2] for row in changes[::4]]) if keywords],
        relations=[(query, _listed(names)) for query, names, _ in bearing]
        + [(query, _listed(names)) for _, names, query in asking]
        + [(query, []) for kind, query in queries if kind in ("general", "smalltalk")],
        bearing=[(request, memory) for request, _, memory in bearing]
        + [(row[0], row[1]) for row in standing]
        + lasting,
        passing=[(request, remark) for request, _, remark in standing],
        answers=[(row[3], answer) for row in changes for answer in row[:2]],
        changes=[row[1] for row in changes],
        unchanged=[text for row in changes for text in (row[0], row[2])],
    )


def _keywords(notes: list[str]) -> list[str]:
    return [" ".join(read_gist(note).keywords[: 1 + at % 3]) for at, note in enumerate(notes)]


def _listed(names: str) -> list[str]:
    return [name for name in names.split(",") if name.strip("-")]
