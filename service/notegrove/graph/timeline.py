"""The past of the facts around an entity."""

from notegrove.contract.timeline import Period, RejectedFact
from notegrove.graph.database import Reader, Row, native
from notegrove.graph.holes import built, whole


async def periods(reader: Reader, key: str, limit: int) -> list[Period]:
    def period(row: Row) -> Period:
        fact = _with_times(whole(row["fact"], "valid_from"), "valid_from", "valid_to")
        return built(
            Period, row | fact | {"ended_by": row["ended_by"] and _with_times(row["ended_by"], "time")}
        )

    return await reader.read("facts.timeline", lambda rows: list(map(period, rows)), key=key, limit=limit)


async def rejected(reader: Reader, key: str, limit: int) -> list[RejectedFact]:
    return await reader.read(
        "facts.rejected_about",
        lambda rows: [built(RejectedFact, _with_times(row["claim"], "time")) for row in rows],
        key=key,
        limit=limit,
    )


def _with_times(row: Row, *names: str) -> Row:
    return row | {name: native(row.get(name)) for name in names}
