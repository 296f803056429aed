"""The durable queue. A job holds ids, never text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from notegrove.contract.ids import new_id
from notegrove.contract.jobs import Job
from notegrove.graph.database import Database, Reader, Row, Transaction, native


class Lane(StrEnum):
    """Each lane has workers of its own, so that a slow model holds up nothing else."""

    QUICK = "quick"
    EMBED = "embed"
    MODEL = "model"
    READ = "read"
    BACKLOG = "backlog"
    """Facts to read from imports and long notes, which must not hold up those of a new turn."""


class Kind(StrEnum):
    ENRICH = "enrich"
    """All three steps, in their keyless form."""
    EMBED = "embed"
    """The remaining parts of a long note."""
    READ = "read"
    """A note's facts, with the local reader."""
    DESCRIBE = "describe"
    """The three steps and the facts, with an LLM."""
    EXTRACT = "extract"
    REFLECT = "reflect"

    @property
    def lane(self) -> Lane:
        return {Kind.ENRICH: Lane.QUICK, Kind.EMBED: Lane.EMBED, Kind.READ: Lane.READ}.get(self, Lane.MODEL)


BATCHED = [Kind.ENRICH.value, Kind.READ.value, Kind.DESCRIBE.value]


@dataclass(frozen=True)
class NewJob:
    kind: Kind
    subject: str
    lane: Lane | None = None


@dataclass(frozen=True)
class Held:
    """A job that one worker holds, for as long as the lease is still on it."""

    id: str
    kind: str
    subject: str
    lease: str
    attempts: int
    postponed: int


async def enqueue(
    tx: Transaction, kind: Kind, subjects: Iterable[str], delay: timedelta = timedelta()
) -> None:
    await enqueue_all(tx, (NewJob(kind, subject) for subject in subjects), delay)


async def enqueue_all(tx: Transaction, new: Iterable[NewJob], delay: timedelta = timedelta()) -> None:
    """A subject has at most one job of a kind."""
    rows = [
        {
            "id": f"{job.kind}:{job.subject}",
            "kind": job.kind.value,
            "subject": job.subject,
            "lane": (job.lane or job.kind.lane).value,
            "run_at": tx.now + delay + timedelta(microseconds=at),
        }
        for at, job in enumerate(dict.fromkeys(new))
    ]
    await tx.write_all("jobs.enqueue", rows)


async def gather(tx: Transaction, subjects: Iterable[str], window: int, wait: timedelta) -> None:
    """Queues notes for the LLM. They wait for enough others to fill a window, but no longer than `wait`."""
    await enqueue(tx, Kind.DESCRIBE, subjects, wait)
    await tx.rows("jobs.hasten", window=window, wait=wait)


async def next_namespace(database: Database, lane: Lane, after: str, now: datetime) -> str | None:
    """Namespaces with due jobs take turns, in order of name."""
    for start in dict.fromkeys((after, "")):
        if rows := await database.rows("jobs.next_namespace", lane=lane.value, after=start, now=now):
            return str(rows[0]["namespace"])
    return None


async def claim(tx: Transaction, lane: Lane, limit: int, lease: timedelta, early: timedelta) -> list[Held]:
    """The job that is due first. If its kind is batched, others join it, even those due within `early`."""
    times = {"expires": tx.now + lease, "soon": tx.now + early}
    rows = await tx.rows("jobs.claim", lane=lane.value, limit=limit, batched=BATCHED, lease=new_id(), **times)
    return [Held(**row["job"]) for row in rows]


async def finish(tx: Transaction, held: Sequence[Held]) -> list[Held]:
    """Returns the jobs that were still this worker's. Only their results may be written."""
    rows = await tx.rows("jobs.finish", rows=[{"id": job.id, "lease": job.lease} for job in held])
    finished = {row["id"] for row in rows}
    return [job for job in held if job.id in finished]


async def extend(tx: Transaction, held: Sequence[Held], lease: timedelta) -> None:
    await _change(tx, [(job, {"run_at": tx.now + lease}) for job in held])


async def put_off(tx: Transaction, held: Sequence[Held], delay: timedelta, reason: str | None) -> None:
    """For causes that are no fault of the job, so the attempt does not count."""
    waiting = {"state": "pending", "lease": None, "run_at": tx.now + delay, "error": reason}
    await _change(
        tx, [(job, waiting | {"attempts": job.attempts - 1, "postponed": job.postponed + 1}) for job in held]
    )


async def fail(tx: Transaction, held: Sequence[Held], retry_in: timedelta | None, reason: str) -> None:
    """With no `retry_in`, the job stays failed until someone retries it."""
    state = (
        {"state": "failed", "run_at": None}
        if retry_in is None
        else {"state": "pending", "run_at": tx.now + retry_in}
    )
    await _change(tx, [(job, {**state, "lease": None, "error": reason}) for job in held])


async def _change(tx: Transaction, changes: list[tuple[Held, Row]]) -> None:
    await tx.write_all(
        "jobs.change_held", [{"id": j.id, "lease": j.lease, "changes": to} for j, to in changes]
    )


async def cancel(tx: Transaction, subjects: Sequence[str], kinds: Iterable[Kind] = Kind) -> None:
    await tx.rows("jobs.cancel", ids=[f"{kind}:{subject}" for kind in kinds for subject in subjects])


async def page(reader: Reader, state: str | None, after: str, limit: int) -> list[Job]:
    rows = await reader.rows("jobs.page", state=state, after=after, limit=limit)
    return [Job(**row["job"] | {"run_at": native(row["job"]["run_at"])}) for row in rows]


async def retry(tx: Transaction, ids: list[str] | None) -> int:
    [row] = await tx.rows("jobs.retry", ids=ids)
    return int(row["jobs"])


async def revive_reading(database: Database, now: datetime) -> None:
    await database.rows("jobs.revive_reading", now=now)
