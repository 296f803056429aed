"""Searches for the slowest input of each function that reads users' text: python -m benchmarks.slow_inputs.

An input is a start, two runs that repeat, and an end, all made of pieces of our own patterns and of awkward
characters. The slowest, and those whose time grows fastest, are bred further, and then
timed at one size and at ten times that.
"""

import argparse
import gc
import inspect
import random
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from heapq import nlargest

from notegrove.contract.errors import NotegroveError
from notegrove.contract.ids import is_opaque
from notegrove.contract.notes import NewNote
from notegrove.domain import indexing, matching, recalled, signatures, speakers
from notegrove.domain.records import StoredNote
from notegrove.evolve import reflect
from notegrove.evolve.facts import times
from notegrove.formats import jsonl, moments
from notegrove.formats.chats import chatgpt, claude_code
from notegrove.formats.documents import blocks, document, html, markdown, plain, table
from notegrove.formats.openclaw import chats, messages
from notegrove.language import compounds, cues, dates, headings, keywords, kin, prose, reading, secrets, text
from notegrove.language.paraphrase import idioms, quantities, rule, tokens
from notegrove.mcp.tools import TOOLS
from notegrove.providers import chat
from notegrove.providers.reader import windows
from notegrove.recall import answer

NOW = datetime(2025, 3, 30, tzinfo=UTC)
SEARCH_SIZES, SIZES = (400, 3_600), (20_000, 200_000)
WIDEST_RATIO = 20
# Below this, a ratio is noise.
SHORTEST_SECONDS = 0.001
AWKWARD = [
    *" \n\t?.,:;!-_=#*`'\"([{<>}])\\/|@&aA1ß好一天。",
    "\u0301",
    "\u0316",
    "\uff9e",
    "\u093e",
    "\u200b",
    "\ufdfa",
    "😀",
]
AWKWARD += [
    "a ",
    "A ",
    "1 ",
    ". ",
    "? ",
    "\n\n",
    "- ",
    "aB",
    "a.",
    "31 feb ",
    "a and ",
    "one ",
    "a: b\n",
    "a\n==\n",
]


def note(content: str) -> StoredNote:
    return StoredNote(id="1", content=content, time=NOW, recorded_at=NOW, layer="event")


def compared(written: str) -> bool:
    rule._cache.clear()
    return rule.says_the_same(written, written + " ")


def turn(written: str) -> object:
    reader = messages.TurnReader("s")
    return [
        reader.turn_of({"role": role, "content": written, "timestamp": 2e9}) for role in ("user", "assistant")
    ]


# Each with the modules whose patterns its inputs are made from.
READERS: dict[str, tuple[Callable[[str], object], list[object]]] = {
    "terms": (compounds.search_terms, [text, compounds]),
    "index_parts": (lambda written: indexing.index_parts(note(written)), [indexing, dates, compounds]),
    "signatures": (lambda written: signatures.signatures("n", note(written)), [text]),
    "sentences, tokens": (
        lambda written: (text.sentences(written), text.cut_to_tokens(written, len(written) // 9)),
        [text],
    ),
    "names": (lambda written: (text.possible_names(written), text.holds_name(written, written[:20])), [text]),
    "dates": (lambda written: dates.find_dates(written, NOW.date()), [dates]),
    "read_query": (lambda written: reading.read_query(written, NOW.date()), [reading, dates]),
    "speakers": (
        lambda written: (matching.named_speakers({written[:9]}, written), speakers.role_of(written)),
        [text],
    ),
    "headings": (
        lambda written: (headings.heading_key(written), headings.capitalised_keys(written)),
        [headings],
    ),
    "gist": (keywords.read_gist, [keywords, prose]),
    "windows": (lambda written: list(windows.windows(note(written), [])), [windows, text]),
    "who is meant": (
        lambda written: (
            kin.kin_of(written[:80]),
            kin.kin_beside("a", written, "has_sibling", False),
            times.stated_time(written, ["a"], NOW),
        ),
        [kin, times],
    ),
    "cues": (
        lambda written: (
            cues.failure(written),
            cues.success(written),
            cues.remedy(written),
            cues.settled(written),
        ),
        [cues],
    ),
    "paraphrase": (compared, [tokens, idioms, quantities]),
    "rules": (lambda written: reflect._reworded(written[:900], written), [reflect]),
    "recalled": (lambda written: (recalled.without_recalled(written), recalled.frame([written])), [recalled]),
    "secrets": (secrets.mask_secrets, [secrets]),
    "markdown": (lambda written: list(markdown.markdown_document(written).passages), [markdown, blocks]),
    "plain text": (lambda written: list(plain.paragraphs(written)), [document, text]),
    "csv": (lambda written: list(table._passages(written, table._separator(written))), [table]),
    "html": (lambda written: list(html.html_document(written).passages), [html]),
    "chat markup": (
        lambda written: (chatgpt._SPAN.sub(chatgpt._span_words, written), claude_code.typed_text(written)),
        [chatgpt, claude_code],
    ),
    "jsonl": (lambda written: jsonl._entry("", written, jsonl._Keys()), [jsonl]),
    "times": (moments.read_moment, [moments]),
    "openclaw turn": (turn, [messages, recalled]),
    "openclaw chat": (lambda written: (chats.namespace_of(None, written), is_opaque(written)), [chats]),
    "tool arguments": (lambda written: TOOLS["remember"].arguments(content="x", relations=written), [jsonl]),
    "note": (lambda written: NewNote(content=written, metadata={"a": written}), [text]),
    "model's reply": (lambda written: chat.read_reply(written, answer.Reply), [chat, answer]),
}

Shape = tuple[str, str, str, str]


def pieces_of(modules: list[object]) -> list[str]:
    source = "".join(inspect.getsource(module) for module in modules)
    literals = " ".join(re.findall(r'"((?:[^"\\\n]|\\.)+)"', re.sub(r'(?s)""".*?"""', "", source)))
    found = re.findall(r"[^|()?*+^$]{2,60}", re.sub(r"\\[bsdwW]|\\|\?P<\w+>|\{\w*,?\w*\}", "", literals))
    return sorted({*found, *(f"{word} " for piece in found for word in piece.split())})


def spelt(shape: Shape, size: int) -> str:
    start, one, other, end = shape
    return start + one * (size // 2 // len(one)) + other * (size // 2 // len(other)) + end


def seconds(read: Callable[[str], object], written: str, rounds: int = 1) -> float:
    times = []
    for _ in range(rounds):
        started = time.process_time()
        with suppress(ValueError, NotegroveError):
            read(written)
        times.append(time.process_time() - started)
    return min(times)


def slowest(
    read: Callable[[str], object], pieces: list[str], chance: random.Random, budget: float
) -> list[Shape]:
    def part() -> str:
        return "".join(
            chance.choice(chance.choice([pieces, AWKWARD])) for _ in range(chance.choice([1, 1, 2, 3]))
        )

    found: dict[Shape, tuple[float, float]] = {}
    """Each input's time, and how much faster than the input that grew."""
    best: list[Shape] = []
    seeds = [("", "?", " ", "a"), ("a", "\u0301", "\u0316", "")]
    deadline = time.monotonic() + budget
    while time.monotonic() < deadline:
        if seeds:
            shape = seeds.pop()
        elif chance.random() < 0.7:
            run = part()
            shape = (chance.choice(["", part()]), run, chance.choice([run, part()]), part())
        else:
            parent, at = chance.choice(best), chance.randrange(4)
            shape = (*parent[:at], part(), *parent[at + 1 :])
        small, large = (seconds(read, spelt(shape, size)) for size in SEARCH_SIZES)
        found[shape] = large, large / max(small, SHORTEST_SECONDS / 10)
        # A slow input that grows in step would otherwise hide all that do not.
        best = [
            *nlargest(2, found, lambda each: found[each][0]),
            *nlargest(4, found, lambda each: found[each][1]),
        ]
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="to search for each function")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="*", choices=READERS, default=READERS)
    options = parser.parse_args()
    worst = 0.0
    print(
        "| Function | Worst ratio | Slowest, ms for 200,000 characters | Input of the worst ratio |\n|---|---|---|---|"
    )
    for name in options.only:
        read, modules = READERS[name]
        seconds(read, "warm 好 up")
        gc.freeze()
        rows = []
        for shape in slowest(read, pieces_of(modules), random.Random(options.seed), options.seconds):
            small = max(SHORTEST_SECONDS, seconds(read, spelt(shape, SIZES[0]), 3))
            # One that is plainly quadratic would take too long at the large size.
            early = small / max(SHORTEST_SECONDS, seconds(read, spelt(shape, SIZES[0] // 10), 3))
            large = early * small if early > 3 * WIDEST_RATIO else seconds(read, spelt(shape, SIZES[1]), 2)
            rows.append((large / small, large, shape))
        ratio, _, shape = max(rows)
        print(
            f"| {name} | {ratio:.1f} | {1000 * max(row[1] for row in rows):.0f} | `{shape!a}` |", flush=True
        )
        worst = max(worst, ratio)
    sys.exit(worst > WIDEST_RATIO)


if __name__ == "__main__":
    main()
