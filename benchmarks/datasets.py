"""Readers for public evaluation data, which the user downloads and names, and for our own in data/."""

import json
import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from dateutil.parser import parse

from notegrove.formats.decoding import read_text

# LoCoMo's numbers, by what the questions really ask. The A-Mem paper labels them differently.
CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop", 5: "adversarial"}


@dataclass(frozen=True)
class Question:
    text: str
    evidence: frozenset[str]
    category: str
    answer: str = ""
    outdated: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Conversation:
    name: str
    notes: list[dict]
    """Ready to be sent. Each has its evidence label in `metadata`, which search never reads."""
    questions: list[Question]
    depth: int = 10
    """How many hits recall is counted on."""

    @property
    def now(self) -> str:
        """Questions are asked right after the last note, where decay tells old and new apart most."""
        return max(note["time"] for note in self.notes)

    @property
    def answerable(self) -> list[Question]:
        return [
            question
            for question in self.questions
            if question.evidence and question.category != "adversarial"
        ]


def read_locomo(path: Path) -> list[Conversation]:
    """LoCoMo (Maharana et al., ACL 2024). Its summaries and observations are labels, and are not read."""
    return [_locomo_sample(sample) for sample in json.loads(read_text(path))]


def _locomo_sample(sample: dict) -> Conversation:
    talk = sample["conversation"]
    sessions = sorted(
        (key for key in talk if re.fullmatch(r"session_\d+", key)), key=lambda key: int(key[8:])
    )
    notes = [
        {
            "content": turn["text"]
            + (f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""),
            "speaker": turn["speaker"],
            "session": session,
            "time": parse(talk[f"{session}_date_time"]).isoformat(),
            "metadata": {"label": turn["dia_id"]},
        }
        for session in sessions
        for turn in talk[session]
    ]
    labels = {note["metadata"]["label"] for note in notes}
    questions = []
    for entry in sample["qa"]:
        # Some labels are malformed: "D:11:26", "D30:05", or several in one string.
        cited = {f"D{int(a)}:{int(b)}" for a, b in re.findall(r"D:?(\d+):(\d+)", " ".join(entry["evidence"]))}
        category = CATEGORIES[entry["category"]]
        questions.append(
            Question(entry["question"], frozenset(cited & labels), category, str(entry.get("answer", "")))
        )
    return Conversation(sample["sample_id"], notes, questions)


def read_madial(memory_path: Path, dialogue_path: Path) -> list[Conversation]:
    """MADial-Bench (He et al., NAACL 2025): standalone memories, and dialogues that should recall some."""
    memories = {label: memory for line in _json_lines(memory_path) for label, memory in line.items()}
    notes = [
        {
            "content": memory["event"],
            "time": datetime.fromisoformat(memory["time"]).isoformat(),
            "metadata": {"label": label},
        }
        for label, memory in memories.items()
    ]
    questions = [
        Question(
            "".join(entry["dialogue"][1 : entry["test-turn"][0]]),
            frozenset(map(str, entry["relevant-id"])) & frozenset(memories),
            "dialogue",
        )
        for entry in _json_lines(dialogue_path)
    ]
    return [Conversation("madial", notes, questions)]


def read_haystacks(path: Path, depth: int) -> list[Conversation]:
    """A list of `{notes, questions}`. A note has a `ref`, and a question has `question`, `category` and `evidence`."""
    return [
        Conversation(
            f"{path.stem}-{number}",
            _labelled(haystack["notes"]),
            [
                Question(q["question"], frozenset(q["evidence"]), str(q["category"]))
                for q in haystack["questions"]
            ],
            depth,
        )
        for number, haystack in enumerate(json.loads(read_text(path)), 1)
    ]


def read_story(path: Path) -> Conversation:
    """Model-written and model-labelled. About seven of its notes fit into the context that it is scored on."""
    story = json.loads(read_text(path))
    questions = [
        Question(q["query"], frozenset(q["need"]), q["kind"], outdated=frozenset(q.get("stale", ())))
        for q in story["questions"]
    ]
    return Conversation(story["name"], _labelled(story["notes"]), questions, 7)


def _labelled(notes: list[dict]) -> list[dict]:
    return [
        {name: value for name, value in note.items() if value and name != "ref"}
        | {"metadata": {"label": note["ref"]}}
        for note in notes
    ]


def read_own() -> list[Conversation]:
    """Other kinds of text, model-written and model-labelled."""
    conversations = []
    for path in sorted((Path(__file__).parent / "data").glob("*.json")):
        data = json.loads(read_text(path))
        notes = [
            {
                "content": content,
                "speaker": speaker,
                "session": session,
                "time": time,
                "metadata": {"label": label},
            }
            for label, time, session, speaker, content in data["notes"]
        ]
        questions = [Question(text, frozenset(labels), path.stem) for text, labels in data["questions"]]
        conversations.append(Conversation(path.stem, notes, questions))
    return conversations


def _json_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in read_text(path).split("\n") if line.strip()]
