"""All that is known of a query before any note is looked at."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from notegrove.domain.candidates import Candidate
from notegrove.domain.intent import Intent
from notegrove.language.reading import Reading

# From this chance that a relation is needed, its facts are worth a second query.
LEAST_FOLLOWED = 0.6


@dataclass(frozen=True)
class Question:
    reading: Reading
    intent: Intent
    relations: Mapping[str, float]
    """The chance that each type of the schema is needed, for those that may be."""
    now: datetime

    @property
    def follows_facts(self) -> bool:
        return max(self.relations.values(), default=0) >= LEAST_FOLLOWED

    @property
    def two_steps(self) -> float:
        """The chance that it is a question which needs two relations, one after the other."""
        chances = sorted(set(self.relations.values()))
        return chances[-2] * (self.intent.fact + self.intent.past) if chances[1:] else 0.0

    def need_of(self, candidate: Candidate) -> float:
        """The chance that it needs a relation of which the candidate states a fact."""
        return max((self.relations.get(fact.relation, 0.0) for fact in candidate.stated), default=0.0)

    @property
    def wants_present(self) -> float:
        return (
            0.0
            if self.reading.looks_back
            else max(0.0, 1 - self.intent.past - self.intent.list - self.intent.assistant)
        )
