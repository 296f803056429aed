"""What the readers of facts look up, and what they leave on a note."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime

from notegrove.contract import limits
from notegrove.contract.ids import new_id
from notegrove.contract.notes import ReadFact
from notegrove.domain.claims import Evidence
from notegrove.domain.proposals import EITHER_WAY, Tie, orders
from notegrove.domain.records import StoredNote
from notegrove.domain.speakers import role_of
from notegrove.graph.database import Reader, Transaction, in_utc
from notegrove.graph.facts import NewClaim, Touched, add_claims
from notegrove.graph.holes import built, whole
from notegrove.language.text import name_key

TIES_PER_ENTITY = 200
FIRST_NOTES = 50


async def ties(reader: Reader, keys: Iterable[str], relations: Collection[str], at: datetime) -> list[Tie]:
    """The facts of these types around these entities that had not ended by then."""
    return await reader.read(
        "reading.ties",
        lambda rows: [Tie(**whole(row["tie"], "source", "target", "note_id")) for row in rows],
        keys=sorted(set(keys)),
        types=sorted(map(str.upper, relations)),
        at=in_utc(at),
        limit=TIES_PER_ENTITY,
    )


async def still_held(tx: Transaction, seen: Sequence[Tie]) -> bool:
    """False if the note or an end of one of these facts has been erased."""
    rows = [{"note_id": tie.note_id, "keys": [name_key(tie.source), name_key(tie.target)]} for tie in seen]
    return not rows or (await tx.rows("reading.mentioned", rows=rows))[0]["found"] == len(rows)


async def named_in(reader: Reader, keys: Collection[str]) -> dict[str, str]:
    """For each entity, a note that gives its name."""
    rows = await reader.rows("reading.named_in", keys=sorted(keys)) if keys else []
    return {row["key"]: row["id"] for row in rows}


async def merged_by(tx: Transaction, note_ids: list[str]) -> list[str]:
    """The entities into which these notes' words merged another."""
    return [row["root"] for row in await tx.rows("reading.merged_by", ids=note_ids)]


async def already_read(tx: Transaction, note_ids: list[str]) -> set[str]:
    return {row["id"] for row in await tx.rows("reading.already_read", ids=note_ids)}


async def forget(
    tx: Transaction, notes: Sequence[StoredNote], kept: list[str], gone: list[str], remaining: list[str]
) -> set[str]:
    """Removes the notes' read claims, and returns the keys of the entities that lost a mention."""
    rows = [{"id": n.id, "described": [name_key(each.name) for each in n.generated.entities]} for n in notes]
    lost = await tx.rows("reading.forget", rows=rows, kept=kept, gone=gone, remaining=remaining)
    return {row["key"] for row in lost}


async def resting_on(tx: Transaction, note_ids: list[str]) -> set[str]:
    """The notes whose read facts took a name from one of these, also at second hand."""
    seen, new = set(note_ids), set(note_ids)
    while new := {row["id"] for row in await tx.rows("reading.resting_on", ids=sorted(new))} - seen:
        seen |= new
    return seen.difference(note_ids)


async def mark(tx: Transaction, note_ids: list[str], reader: str, left_out: int) -> None:
    await tx.rows("reading.mark", ids=note_ids, reader=reader, left_out=left_out)


async def of_note(reader: Reader, note_id: str) -> list[ReadFact]:
    return await reader.read(
        "reading.of_note",
        lambda rows: [built(ReadFact, row["fact"]) for row in rows],
        id=note_id,
        limit=limits.PAGE,
    )


async def claims_of(
    tx: Transaction, source: str, relation: str, target: str, ends: bool, supplied: bool
) -> dict[str, str]:
    """The claims of one fact, each with its note."""
    fact = {"type": relation, "ends": ends, "supplied": supplied, "either_way": relation in EITHER_WAY}
    return {
        row["id"]: row["note_id"]
        for one, other in orders(source, relation, target)
        for row in await tx.rows("reading.claims_of", source=one, target=other, **fact)
    }


async def rejected_among(tx: Transaction, triples: Sequence[tuple[str, ...]]) -> set[tuple[str, ...]]:
    rows = await tx.rows("reading.rejected_pairs", rows=[*map(list, triples)]) if triples else []
    return {tuple(row["row"]) for row in rows}


async def say_again(tx: Transaction, times: Mapping[str, datetime], touched: Touched) -> None:
    """What was read from these notes is claimed once more, at the time of their repeat."""
    claims = []
    for row in await tx.rows("reading.first_said", ids=list(times)) if times else ():
        ends, evidence = (row["source"], row["type"], row["target"]), Evidence(**row["evidence"])
        claims.append(NewClaim(new_id(), row["id"], *ends, times[row["id"]], evidence=evidence))
        touched.fact(*row["fact"])
    await add_claims(tx, claims)


async def first_people(reader: Reader) -> dict[str | None, str]:
    """Who said the namespace's first notes, in order, each with the first of theirs. None is nobody named."""
    rows = await reader.rows("reading.first_speakers", limit=FIRST_NOTES)
    return {
        row["speaker"]: row["id"]
        for row in rows
        if row["id"] and (row["role"] or role_of(row["speaker"])) == "user"
    }


async def pinned_rules(reader: Reader, at: datetime, characters: int, limit: int) -> dict[str, str]:
    rows = await reader.rows("reading.pinned_rules", at=in_utc(at), characters=characters, limit=limit)
    return {row["id"]: row["content"] for row in rows if row["id"] and row["content"]}
