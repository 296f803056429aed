"""Sends notes so that a second attempt stores nothing twice. No I/O happens here."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from notegrove.client.exchange import Exchange, Plan, Step
from notegrove.contract.errors import ModelUnavailable, NotegroveError, Unavailable
from notegrove.contract.ids import new_id
from notegrove.contract.notes import LinkedNote, NewNote, Problem, WriteReply, WriteRequest, WriteResult

_OUTAGES = (Unavailable.code, ModelUnavailable.code)
_LOST = "the first reply was lost, and with it any rejected relations, conflicts and warnings"


def write(
    exchange: Exchange, path: str, request: WriteRequest, read: Callable[[str], Plan[LinkedNote]]
) -> Plan[WriteReply]:
    notes = [_recognisable(note) for note in request.notes]
    results: dict[int, WriteResult] = {}
    waiting = list(range(len(notes)))
    while True:
        rest = request.model_copy(update={"notes": [notes[at] for at in waiting]})
        step = Step("POST", path, body=rest.model_dump_json(exclude_unset=True))
        try:
            reply = yield from exchange.send(step, WriteReply)
        except NotegroveError as error:
            if not results:
                raise
            # Raising would hide that the first notes are stored.
            problem = Problem(code=error.code, message=str(error))
            results |= {at: WriteResult(id=None, status="refused", error=problem) for at in waiting}
            break
        results |= zip(waiting, reply.results, strict=True)
        waiting = [at for at in waiting if (cause := results[at].error) and cause.code in _OUTAGES]
        if not (waiting and exchange.may_retry()):
            break
        # The outage may have struck just after a commit.
        exchange.in_doubt = True
    if exchange.in_doubt:
        marked = [(note, results[at]) for at, note in enumerate(notes) if note is not request.notes[at]]
        yield from _credit_earlier_attempts(marked, read)
    return WriteReply(results=list(results.values()))


def _recognisable(note: NewNote) -> NewNote:
    """An id exempts a note from deduplication, so only notes that are exempt anyway get one. Others get a key."""
    if note.id or note.key:
        return note
    exempt = note.supersedes or note.layer == "message" or (note.session and not note.layer)
    return note.model_copy(update={"id" if exempt else "key": new_id()})


def _credit_earlier_attempts(
    marked: list[tuple[NewNote, WriteResult]], read: Callable[[str], Plan[LinkedNote]]
) -> Plan[None]:
    """To the service, a note that our own lost attempt stored is a duplicate. To the caller it is not."""
    times_named = Counter(result.id for _, result in marked)
    # The write is done, so failing to read it back must not fail the call.
    with suppress(NotegroveError):
        for note, result in marked:
            if result.status != "duplicate" or result.id is None:
                continue
            ours = result.id == note.id
            if not ours:
                held = yield from read(result.id)
                # An older note takes the key of a repeat, but then it has also gained a hit.
                ours = held.key == note.key and (held.hits == note.hits or times_named[held.id] > 1)
            if ours:
                result.status = "stored"
                result.warnings.append(_LOST)
