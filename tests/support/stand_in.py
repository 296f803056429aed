"""A scripted LLM that does each step sensibly until a test tells it otherwise, and notes to try it on."""

import json
import re
import threading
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
    def text(self):
        return self.material["note"]["text"]


def description(call, **fields):
    return {
        "context": f"Described: {call.text[:100]}",
        "keywords": [longest_word(call.text)],
        "tags": ["modelled"],
        "entities": [],
        "relations": [],
        **fields,
    }


def links(call, **fields):
    reasons = (candidate["text"] for candidate in call.material["candidates"])
    return {
        "links": [
            {
                "number": candidate["number"],
                "reason": f"Picked from: {reason}",
                "link_type": "updates",
                **fields,
            }
            for candidate, reason in zip(call.material["candidates"], reasons, strict=True)
        ]
    }


def evolution(call):
    later = " ".join(other["text"] for other in call.material["linked"])
    return {"context": f"Evolved: {call.text} {later}"[:290], "tags": ["heating"]}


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
    """A script for an endpoint. Each step is a function from a call to the content, or to a whole reply."""

    def __init__(self):
        self.describe, self.link, self.evolve = description, links, evolution
        self.answer = lambda call: {"short_answer": "unknown", "memories": []}
        self.calls = []
        self._gates = []

    def always(self, step):
        self.describe = self.link = self.evolve = self.answer = step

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
        steps = {"short_answer": "answer", "links": "link", "keywords": "describe"}
        call = Call(next((step for field, step in steps.items() if field in fields), "evolve"), request)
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
