"""A scripted LLM that does each step sensibly until a test tells it otherwise, and notes to try it on."""

import json
import re
import threading
from collections import defaultdict
from dataclasses import dataclass

import harness
from harness import wait_for
from scripted import Reply, says

BOILER = {"content": "The boiler in the cellar is leaking water.", "time": "2025-03-01T09:00:00Z"}
REPAIR = {"content": "A plumber repaired the leaking boiler in the cellar.", "time": "2025-03-04T09:00:00Z"}
INVOICE = {"content": "The invoice for the leaking cellar boiler was paid.", "time": "2025-03-09T09:00:00Z"}
VIOLIN = {"content": "Violin lessons resume after the summer holidays.", "time": "2025-02-01T09:00:00Z"}


def longest_word(text):
    return max(re.findall(r"\w+", text), key=len).lower()


@dataclass
class Call:
    step: str
    request: dict

    @property
    def shown(self):
        return self.request["messages"][1]["content"]

    @property
    def material(self):
        return json.loads(self.shown)

    @property
    def texts(self):
        return [note["text"] for note in self.material["new"]]


@dataclass
class Part:
    """One note of a window, with the notes that a step is about."""

    note: dict
    others: list

    @property
    def text(self):
        return self.note["text"]


def description(part, **fields):
    return {
        "context": f"Described: {part.text[:100]}",
        "keywords": [longest_word(part.text)],
        "tags": ["modelled"],
        "entities": [],
        **fields,
    }


def links(part, **fields):
    return [
        {
            "number": other["number"],
            "reason": f"Picked from: {other['text']}",
            "link_type": "updates",
            **fields,
        }
        for other in part.others
    ]


def evolution(part):
    later = " ".join(other["text"] for other in part.others)
    return {"context": f"Evolved: {part.text} {later}"[:290], "tags": ["heating"]}


def stating(*facts):
    """A step that gives each fact for the note that holds its words."""
    fields = ("source", "relation", "target", "quote", "state")
    return lambda part: [dict(zip(fields, fact, strict=False)) for fact in facts if fact[3][:8] in part.text]


class Gate:
    """Keeps calls waiting until it is opened."""

    def __init__(self, step, words, limit):
        self.step, self.words, self.limit = step, words, limit
        self.waiting = []
        self._open = threading.Event()

    def pass_through(self, call):
        if call.step == self.step and self.words in call.shown and len(self.waiting) < self.limit:
            self.waiting.append(call)
            self._open.wait()

    def reached(self):
        wait_for(lambda: len(self.waiting) == self.limit, what=f"a call to {self.step}")

    def open(self):
        self._open.set()


class Model:
    """A script for an endpoint. `window` and `answer` give a call's content or a whole reply, the rest parts of it."""

    def __init__(self):
        self.describe, self.link, self.evolve = description, links, evolution
        self.read = stating()
        self.answer = lambda call: {"short_answer": "unknown", "memories": []}
        self.calls = []
        self._gates = []

    def window(self, call):
        shown = {note["number"]: note for note in call.material["older"] + call.material["new"]}
        reply, later = {"notes": [], "facts": [], "evolved": []}, defaultdict(set)
        for note in call.material["new"]:
            number, talk = {"number": note["number"]}, note.get("conversation")
            before = [
                n for at, n in shown.items() if at < note["number"] and talk and n.get("conversation") == talk
            ]
            linked = self.link(Part(note, [shown[near] for near in note.get("near", ())]))
            reply["notes"].append(self.describe(Part(note, before)) | number | {"links": linked})
            reply["facts"] += [fact | number for fact in self.read(Part(note, before))]
            for link in linked:
                later[link["number"]].add(note["number"])
        for number in later.keys() & shown.keys():
            others = sorted(later[number] | {shown[number].get("later")} - {None})
            reply["evolved"].append(
                self.evolve(Part(shown[number], [shown[at] for at in others])) | {"number": number}
            )
        return reply

    def hold(self, step, words="", calls=1):
        self._gates.append(gate := Gate(step, words, calls))
        return gate

    def release(self):
        for gate in self._gates:
            gate.open()

    def asked(self, step):
        return [call for call in self.calls if call.step == step]

    def __call__(self, request):
        fields = request["response_format"]["json_schema"]["schema"]["properties"]
        call = Call("answer" if "short_answer" in fields else "window", request)
        self.calls.append(call)
        for gate in self._gates:
            gate.pass_through(call)
        content = getattr(self, call.step)(call)
        return content if isinstance(content, Reply) else says(content)


class Memory(harness.Memory):
    def settle(self, seconds=120):
        """Confirms under the namespace's lock, as a reader can fall between one job and the next."""
        locked = (
            "MATCH (n:Namespace {name: $namespace}) SET n.name = n.name "
            "WITH n MATCH (j:Job {namespace: $namespace}) RETURN j.id"
        )
        wait_for(lambda: not (self.get("/v1/jobs")["jobs"] or self.cypher(locked)), seconds, "the jobs")


def settled(memory, *notes):
    ids = memory.add(*notes)
    memory.settle()
    return ids


def history(memory, note_id):
    return memory.get(f"/v1/notes/{note_id}/history")["revisions"]


def linked_ids(memory, note_id):
    return {link["id"] for link in memory.note(note_id)["links"] if link["reason"]}
