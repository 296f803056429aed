"""Which notes a request may see: its filters and its `as_of`, as one test."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

from notegrove.contract.errors import InvalidRequest
from notegrove.contract.search import Filters
from notegrove.contract.times import BEGINNING, HORIZON
from notegrove.domain.schema import Schema
from notegrove.domain.scope import Condition, any_token, metadata_condition, scope_token


@dataclass(frozen=True)
class Selection:
    filters: Filters
    since: datetime
    until: datetime
    current_at: datetime
    """A note that was superseded by this moment is left out."""
    facts_at: datetime
    """The moment that facts are judged at: `as_of`, or else the present."""
    is_present: bool

    @classmethod
    def of(cls, filters: Filters | None, as_of: datetime | None, now: datetime, schema: Schema) -> Self:
        filters = filters or Filters()
        if filters.type:
            types = [schema.events.find(name) for name in filters.type]
            if None in types:
                unknown = filters.type[types.index(None)]
                raise InvalidRequest(f"filters.type: {unknown!r} is not one of {schema.events}")
            filters = filters.model_copy(update={"type": types})
        until = min(filters.until or HORIZON, as_of or HORIZON)
        current_at = BEGINNING if filters.include_superseded else as_of or HORIZON
        return cls(filters, filters.since or BEGINNING, until, current_at, as_of or now, as_of is None)

    @property
    def is_timed(self) -> bool:
        return (self.since, self.until) != (BEGINNING, HORIZON)

    @property
    def is_filtered(self) -> bool:
        return bool(self.is_timed or self.facets or self.is_narrow or self.filters.exclude_session)

    @property
    def facets(self) -> dict[str, list[str]]:
        """The filters, by field, of which a note must have one value."""
        names = ("layer", "type", "speaker", "session")
        return {name: values for name in names if (values := getattr(self.filters, name))}

    @property
    def is_narrow(self) -> bool:
        """It filters by what the vector index cannot."""
        return bool(self.filters.tags or self.filters.supplied_tags or self.filters.metadata)

    def conditions(self, namespace: str) -> list[Condition]:
        """All that a note's scope must meet."""
        chosen = [(name, [tag]) for name in ("tags", "supplied_tags") for tag in getattr(self.filters, name)]
        return [
            *(
                any_token([scope_token(namespace, name, value) for value in values])
                for name, values in (*self.facets.items(), *chosen)
            ),
            *(metadata_condition(namespace, *asked) for asked in self.filters.metadata.items()),
        ]
