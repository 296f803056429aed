"""A seeded walk through writes, retries, edits, reverts, merges, erasures and reflection, beside a plain model."""

import random
from collections import Counter
from dataclasses import dataclass, field
from itertools import count

CITIES = ["Oslo", "Rome", "Lyon", "Graz"]
SESSIONS = ["monday", "tuesday", "friday"]
PEOPLE = 5


@dataclass
class Note:
    arrival: int
    versions: dict
    """By each content that it has had, the last being the present: its one fact as a person and a city, or None."""
    session: str | None = None
    claimed_at: list = field(default_factory=list)
    retries: list = field(default_factory=list)
    words: set = field(default_factory=set)
    """Made-up words that stand in no other note."""

    @property
    def content(self):
        return next(reversed(self.versions))

    @property
    def fact(self):
        return self.versions[self.content]


def stating(fact):
    return [{"source": fact[0], "type": "lives_in", "target": fact[1]}] if fact else []


class Walk:
    def __init__(self, memory, seed):
        self.memory, self.chance, self.clock = memory, random.Random(seed), count()
        self.notes, self.erased_words, self.taken = {}, set(), Counter()
        self.merged_into, self.anchors = {}, {}

    def run(self, steps, audit_every):
        moves = {
            self.write: 8, self.say: 4, self.repeat: 3, self.retry: 3, self.edit: 5, self.revert: 3, self.merge: 2,
            self.erase: 3, self.erase_session: 0.5, self.erase_person: 1, self.reflect: 2, self.erase_derived: 2,
        }  # fmt: skip
        for step in range(1, steps + 1):
            while len(self.anchors) < PEOPLE:
                self.introduce()
            [move] = self.chance.choices(list(moves), list(moves.values()))
            # A move that finds nothing to work on says so.
            self.taken[move.__name__] += move() is not False
            self.check_home(self.memory, self.person())
            if step % audit_every == 0 or step == steps:
                self.audit()
        return self.taken

    def word(self):
        return "".join(self.chance.choice("bdfgkmnptvz") + self.chance.choice("aiou") for _ in range(4)) + "k"

    def person(self):
        return self.chance.choice(list(self.anchors))

    def some(self, test=lambda note: True):
        ids = [note_id for note_id, note in self.notes.items() if test(note)]
        return self.chance.choice(ids) if ids else None

    def root(self, person):
        return self.root(self.merged_into[person]) if person in self.merged_into else person

    def introduce(self):
        """A note that keeps the entity, and so its merges, alive."""
        name = self.word().title()
        [self.anchors[name]] = self.memory.add({"content": f"Meet {name}", "entities": [name]})

    def store(self, sent, word, fact=None):
        if self.chance.random() < 0.2:
            sent["id"] = f"{word}-1"
        elif self.chance.random() < 0.7:
            sent["key"] = f"key {word}"
        [note_id] = self.memory.add(sent)
        now = next(self.clock)
        retries = [sent] if sent.keys() & {"id", "key"} else []
        self.notes[note_id] = Note(now, {sent["content"]: fact}, sent.get("session"), [now], retries, {word})

    def write(self):
        word, fact = self.word(), (self.person(), self.chance.choice(CITIES))
        sent = {"content": f"{fact[0]} lives in {fact[1]} by the {word}", "relations": stating(fact)}
        self.store(
            sent | {"type": self.chance.choice([None, "decision"]), "metadata": {"to": f"\n{word}"}},
            word,
            fact,
        )

    def say(self):
        word = self.word()
        text = self.chance.choice(
            [f"We decided to ask {self.person()} about {word}", f"Is the {word} ready?"]
        )
        self.store({"content": text, "session": self.chance.choice(SESSIONS)}, word)

    def repeat(self):
        if not (note_id := self.some(lambda note: not note.session)):
            return False
        note = self.notes[note_id]
        sent = {"content": note.content, "relations": stating(note.fact), "key": f"again {next(self.clock)}"}
        [result] = self.memory.write(sent)
        assert (result["status"], result["id"]) == ("duplicate", note_id)
        note.claimed_at.append(next(self.clock))
        note.retries.append(sent)
        return True

    def retry(self, memory=None):
        if not (note_id := self.some(lambda note: note.retries)):
            return False
        [result] = (memory or self.memory).write(self.chance.choice(self.notes[note_id].retries))
        assert (result["status"], result["id"]) == ("duplicate", note_id)
        return True

    def change(self, note_id, reply, content, fact):
        note = self.notes[note_id]
        if fact != note.fact:
            note.claimed_at = [note.arrival]
        note.versions.pop(content, None)
        note.versions[content] = fact
        self.check_note(reply, note)

    def edit(self):
        if not (note_id := self.some()):
            return False
        old, word = self.notes[note_id].fact, self.word()
        person, city = (
            old if old and self.chance.random() < 0.4 else (self.person(), self.chance.choice(CITIES))
        )
        edit = {"content": f"{person} lives in {city} by the {word}"}
        fact = old if old == (person, city) else None
        if self.chance.random() < 0.5:
            edit["relations"] = stating(fact := (person, city))
        self.notes[note_id].words.add(word)
        self.change(note_id, self.memory.patch(f"/v1/notes/{note_id}", **edit), edit["content"], fact)
        return True

    def revert(self):
        if not (note_id := self.some(lambda note: len(note.versions) > 1)):
            return False
        note, history = self.notes[note_id], self.memory.get(f"/v1/notes/{note_id}/history")["revisions"]
        assert {revision["content"] for revision in history} | {note.content} == note.versions.keys()
        chosen = self.chance.choice(
            [revision for revision in history if revision["cause"] in ("edit", "revert")]
        )
        reply = self.memory.post(f"/v1/notes/{note_id}/revert", version=chosen["version"])
        self.change(note_id, reply, chosen["content"], note.versions[chosen["content"]])
        return True

    def merge(self):
        one, other = self.person(), self.person()
        if one in self.merged_into:
            self.memory.post("/v1/entities/unmerge", entity=one)
            del self.merged_into[one]
        elif self.root(other) != one:
            self.memory.post("/v1/entities/merge", entity=one, into=other)
            self.merged_into[one] = other

    def forget(self, ids):
        for note_id in ids:
            self.erased_words |= self.notes.pop(note_id).words

    def erase(self):
        if not (note_id := self.some()):
            return False
        self.memory.delete(f"/v1/notes/{note_id}")
        self.forget([note_id])
        return True

    def erase_session(self):
        if not (note_id := self.some(lambda note: note.session)):
            return False
        session = self.notes[note_id].session
        self.memory.delete(f"/v1/sessions/{session}")
        self.forget([note_id for note_id, note in self.notes.items() if note.session == session])
        return True

    def erase_person(self):
        person = self.person()
        family = {name for name in self.anchors if self.root(name) == self.root(person)}
        self.memory.delete(f"/v1/entities/{person}")
        self.forget([note_id for note_id, note in self.notes.items() if family & set(note.content.split())])
        for note in self.notes.values():
            note.versions = {
                text: fact for text, fact in note.versions.items() if not family & set(text.split())
            }
        for name in family:
            del self.anchors[name]
            self.merged_into.pop(name, None)
        self.erased_words |= {name.lower() for name in family}
        self.introduce()

    def reflect(self):
        self.memory.post("/v1/reflect")

    def derived(self):
        own = {*self.notes, *self.anchors.values()}
        return [note for note in self.memory.get("/v1/notes", limit=1000)["notes"] if note["id"] not in own]

    def erase_derived(self):
        if not (made := sorted(self.derived(), key=lambda note: note["content"])):
            return False
        self.memory.delete(f"/v1/notes/{self.chance.choice(made)['id']}")
        return True

    def check_note(self, shown, note):
        assert shown["content"] == note.content
        assert [(r["source"], r["target"]) for r in shown["relations"]] == [note.fact] * bool(note.fact)

    def check_home(self, memory, person):
        claims = [
            (max(note.claimed_at), note.fact[1])
            for note in self.notes.values()
            if note.fact and self.root(note.fact[0]) == self.root(person)
        ]
        homes = {(self.root(person), "lives_in", max(claims)[1])} if claims else set()
        assert memory.facts(person, rel="lives_in") == homes

    def audit(self):
        memory = self.memory
        assert '"kind": "end"' in memory.exported()
        for session in SESSIONS:
            memory.post("/v1/sessions/end", session=session)
        memory.settle()
        listed = {note["id"]: note for note in memory.get("/v1/notes", limit=1000)["notes"]}
        for note_id, note in self.notes.items():
            self.check_note(listed[note_id], note)
        stored = memory.stored_text()
        assert [word for word in self.erased_words if word in stored] == []
        copy = memory.restored(export := memory.exported())
        assert copy.exported().split("\n")[2:] == export.split("\n")[2:]
        self.retry(copy)
        for person in self.anchors:
            self.check_home(memory, person)
            self.check_home(copy, person)
        copy.delete(f"/v1/namespaces/{copy.namespace}")
