"""LoCoMo F1, BLEU-1, tokens and abstentions through /v1/answer: python -m benchmarks.answers --locomo FILE.

The reader is the LLM that --llm-url and --llm-model name. Notes are enriched without it.
"""

import math
import random
import re
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from statistics import fmean

from benchmarks.datasets import CATEGORIES, Conversation, Question, read_locomo
from benchmarks.recall import data_options, llm_options, llm_settings
from benchmarks.service import Api, running_service, shared_neo4j


@dataclass(frozen=True)
class Graded:
    category: str
    f1: float
    bleu: float
    tokens: int
    abstained: bool


def words(text: str) -> list[str]:
    return re.sub(r"[.,!?]", " ", text.lower()).split()


def f1(answer: str, gold: str) -> float:
    """As the A-Mem paper computes it: over sets of words, with no stemming."""
    said, wanted = set(words(answer)), set(words(gold))
    return 2 * len(said & wanted) / (len(said) + len(wanted) or 1)


def bleu1(answer: str, gold: str) -> float:
    said, wanted = words(answer), words(gold)
    if not said:
        return 0.0
    return (
        (Counter(said) & Counter(wanted)).total() / len(said) * math.exp(min(0, 1 - len(wanted) / len(said)))
    )


def grade(api: Api, namespace: str, conversation: Conversation, question: Question) -> Graded:
    reply = api.post("/v1/answer", namespace=namespace, query=question.text, now=conversation.now)
    answer = "" if reply["abstained"] else reply["answer"]
    tokens = reply["usage"]["prompt_tokens"] + reply["usage"]["completion_tokens"]
    print(
        f"{f1(answer, question.answer):.2f} {tokens} {question.text} | {answer} | {question.answer}",
        file=sys.stderr,
    )
    return Graded(
        question.category,
        f1(answer, question.answer),
        bleu1(answer, question.answer),
        tokens,
        reply["abstained"],
    )


def report(graded: list[Graded]) -> None:
    groups = defaultdict(list, {category: [] for category in CATEGORIES.values()})
    for result in graded:
        groups[result.category].append(result)
    adversarial = groups.pop("adversarial")
    groups["all four"] = [result for members in groups.values() for result in members]
    print("| Category | Questions | F1 | BLEU-1 | Tokens | Abstained |\n|---|---|---|---|---|---|")
    for name, members in {**groups, "adversarial": adversarial}.items():
        if members:
            scores = [f"{100 * fmean(getattr(m, score) for m in members):.1f}" for score in ("f1", "bleu")]
            shown = " | ".join(["", ""] if members is adversarial else scores)
            tokens, abstained = fmean(m.tokens for m in members), fmean(m.abstained for m in members)
            print(f"| {name} | {len(members)} | {shown} | {tokens:.0f} | {abstained:.0%} |")
    print(f"The most tokens for one question: {max(result.tokens for result in graded)}")


def main() -> None:
    parser = llm_options(data_options(__doc__))
    parser.add_argument("--questions", type=int, default=150, help="of categories 1 to 4")
    parser.add_argument(
        "--adversarial", type=int, default=20, help="of category 5, where abstaining is right"
    )
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    conversations = read_locomo(options.locomo)
    asked = [
        (at, question) for at, conversation in enumerate(conversations) for question in conversation.questions
    ]
    chance = random.Random(options.seed)
    sample = chance.sample([pair for pair in asked if pair[1].category != "adversarial"], options.questions)
    sample += chance.sample(
        [pair for pair in asked if pair[1].category == "adversarial"], options.adversarial
    )
    with shared_neo4j() as neo4j:
        with running_service(**neo4j) as keyless:
            namespaces = [keyless.load(conversation.notes) for conversation in conversations]
        with running_service(**neo4j, **llm_settings(options), workers=False) as api:

            def graded(pair: tuple[int, Question]) -> Graded:
                return grade(Api(api.url), namespaces[pair[0]], conversations[pair[0]], pair[1])

            with ThreadPoolExecutor(options.llm_concurrency) as pool:
                report(list(pool.map(graded, sample)))


if __name__ == "__main__":
    main()
