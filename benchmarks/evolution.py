"""A-Mem's ablation as recall@10: python -m benchmarks.evolution --locomo FILE [--llm-url URL --llm-model NAME]."""

import json
import os
from dataclasses import replace
from functools import cache
from statistics import fmean

import httpx

from benchmarks.datasets import Conversation, read_locomo
from benchmarks.recall import ask, data_options, llm_options, llm_settings
from benchmarks.service import running_service, shared_neo4j
from notegrove.contract.addresses import may_use_proxy
from tests.support.scripted import Reply, ScriptedEndpoint

VARIANTS = {
    "neither": {"link_notes": False, "evolve_notes": False},
    "links only": {"evolve_notes": False},
    "links and evolution": {},
}
# A slow model's run outlasts a session's idle time, and events made of the turns carry no evidence labels.
NO_EXTRACTION = {"session_idle_minutes": 10**6}


def opening(conversation: Conversation, turns: int) -> Conversation:
    """The first turns, and the questions that they can answer."""
    notes = conversation.notes[:turns]
    labels = {note["metadata"]["label"] for note in notes}
    return replace(
        conversation, notes=notes, questions=[q for q in conversation.questions if q.evidence <= labels]
    )


def remembering(url: str) -> ScriptedEndpoint:
    """Passes each distinct request on once. The variants share most of theirs, and so get the same replies."""

    @cache
    def forward(body: str) -> Reply:
        headers = {
            "Content-Type": "application/json",
            "Authorization": f"Bearer {os.environ.get('NOTEGROVE_LLM_API_KEY')}",
        }
        response = httpx.post(
            f"{url}/chat/completions",
            content=body,
            headers=headers,
            timeout=None,
            trust_env=may_use_proxy(url),
        )
        return Reply(response.content, response.status_code)

    return ScriptedEndpoint(lambda request: forward(json.dumps(request)))


def main() -> None:
    parser = llm_options(data_options(__doc__))
    parser.add_argument("--turns", type=int, help="use only this many turns of the first conversation")
    options = parser.parse_args()
    conversations = read_locomo(options.locomo)
    if options.turns:
        conversations = [opening(conversations[0], options.turns)]
    print("| Variant | Questions | Recall@10 |\n|---|---|---|")
    with shared_neo4j() as neo4j, remembering(options.llm_url) as model:
        options.llm_url = options.llm_url and model.url
        for name, settings in VARIANTS.items():
            with running_service(**neo4j, **settings, **NO_EXTRACTION, **llm_settings(options)) as api:
                outcomes = [
                    outcome for each in conversations for outcome in ask(api, api.load(each.notes), each)
                ]
            print(
                f"| {name} | {len(outcomes)} | {fmean(outcome.recall for outcome in outcomes):.3f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
