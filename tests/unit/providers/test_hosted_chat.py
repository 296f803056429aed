import asyncio
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from notegrove.contract.errors import ModelRefused, ModelUnavailable
from notegrove.contract.notes import Usage
from notegrove.providers.chat import Prompt, read_reply
from notegrove.providers.endpoint import Endpoint
from notegrove.providers.hosted_chat import HostedChat
from scripted import OUTAGES, Reply, error, says


class Form(BaseModel):
    context: str
    tags: list[str]


PROMPT = Prompt("Describe it.", {"note": "猫"}, Form, 50, {"tags": ["pets", "home"]})
FILLED = Form(context="A cat.", tags=["pets"])
GOOD = FILLED.model_dump_json()
WRAPPINGS = [
    "%s",
    "```json\n%s\n```",
    '<think>Maybe {"context": "no", "tags": []}?</think>\n%s',
    "Sure! Here it is: %s Anything else?",
    '{"properties": %s}',
    "[%s]",
]
NONSENSE = [
    '{"facts":[{}]}',
    "[]",
    "",
    None,
    f"<think>{GOOD}",
    json.dumps(PROMPT.json_schema()),
    '{"context": "A c',
    '{"context": "A cat.", "tags": ["pe',
    '{"context": ' + "[" * 5_000,
]


def ask(endpoint, times=1, **options):
    async def run():
        chat, usage = HostedChat(Endpoint("LLM", endpoint.url, "m", attempts=1), **options), Usage()
        try:
            for _ in range(times - 1):
                with suppress(ModelRefused):
                    await chat.ask(PROMPT, usage)
            return await chat.ask(PROMPT, usage), usage
        finally:
            await chat.close()

    return asyncio.run(run())


def test_decoding_is_constrained_and_tokens_are_counted(endpoint):
    endpoint.script = lambda request: says(GOOD)
    assert ask(endpoint) == (FILLED, Usage(calls=1, prompt_tokens=100, completion_tokens=10))
    schema = endpoint.requests[0]["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["tags"]["items"]["enum"] == ["pets", "home"]


def test_tokens_are_estimated_where_they_are_not_reported(endpoint):
    endpoint.script = lambda request: Reply({"choices": says(GOOD).body["choices"]})
    _, usage = ask(endpoint)
    assert usage.prompt_tokens > 0 and usage.completion_tokens > 0


@pytest.mark.parametrize("nonsense", NONSENSE, ids=lambda text: str(text)[:36])
def test_nonsense_gets_one_repair(endpoint, nonsense):
    endpoint.script = lambda request: says(nonsense)
    assert ask(endpoint)[0] is None
    assert len(endpoint.requests) == 2
    endpoint.script = lambda request: says(GOOD if len(request["messages"]) > 2 else nonsense)
    assert ask(endpoint)[0] == FILLED


@pytest.mark.parametrize(
    "body", [{}, [], {"choices": []}, {"choices": [None]}, {"choices": [{"message": {"content": 7}}]}]
)
def test_a_misshapen_completion_is_nonsense(endpoint, body):
    endpoint.script = lambda request: Reply(body)
    assert ask(endpoint)[0] is None


def test_what_an_endpoint_refuses_is_learnt_from_its_errors(endpoint):
    def fussy(request):
        for name in ("temperature", "max_tokens"):
            if name in request:
                return error(400, f"Unsupported parameter: '{name}'")
        if request["response_format"]["type"] == "json_schema":
            return error(400, "json_schema is not supported")
        return says(GOOD)

    endpoint.script = fussy
    assert ask(endpoint, times=2)[0] == FILLED
    assert len(endpoint.requests) == 5
    assert endpoint.requests[-1]["max_completion_tokens"] > PROMPT.max_tokens


def test_one_refused_note_does_not_change_how_the_next_is_asked(endpoint):
    endpoint.script = lambda request: error(400, "filtered") if len(endpoint.requests) <= 3 else says(GOOD)
    assert ask(endpoint, times=2)[0] == FILLED
    assert endpoint.requests[-1] == endpoint.requests[0]


def test_a_model_that_runs_out_while_thinking_gets_more_tokens(endpoint):
    endpoint.script = lambda request: (
        says(GOOD) if request["max_tokens"] > 50 else says("<think>Hm", "length")
    )
    assert ask(endpoint)[0] == FILLED


@pytest.mark.parametrize("reply", [error(401), error(503), error(429, Retry_After="900"), Reply(b"<html>")])
def test_an_outage_is_not_nonsense(endpoint, reply):
    endpoint.script = lambda request: reply
    with pytest.raises(ModelUnavailable):
        ask(endpoint)


@pytest.mark.parametrize("wrapping", WRAPPINGS)
@given(context=st.text(), tags=st.lists(st.text(), max_size=3))
def test_a_wrapped_object_is_read_unchanged(wrapping, context, tags):
    form = Form(context=context, tags=tags)
    assert read_reply(wrapping % form.model_dump_json(), Form) == form


PIECES = [
    *"{}[]\":,\\\n'#",
    "context",
    "tags",
    "null",
    "1e999",
    "\\ud800",
    "<think>",
    "</think>",
    "```",
    "/*",
    GOOD,
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=30).map("".join))
def test_any_reply_gives_a_form_or_a_problem_that_can_be_sent_on(text):
    outcome = read_reply(text, Form)
    assert (outcome if isinstance(outcome, str) else outcome.model_dump_json()).encode()


def test_two_passing_refusals_do_not_switch_schemas_off(endpoint):
    endpoint.script = lambda request: error(400, "hiccup") if len(endpoint.requests) <= 2 else says(GOOD)
    assert ask(endpoint, times=2)[0] == FILLED
    assert endpoint.requests[-1] == endpoint.requests[0]


def test_a_stump_is_asked_for_again_with_more_room(endpoint):
    endpoint.script = lambda request: (
        says(GOOD) if request["max_tokens"] > 50 else says('{"tags": ["pe', "length")
    )
    filled, usage = ask(endpoint, times=2)
    assert (filled, usage.calls) == (FILLED, 3)


def test_further_fields_go_into_each_request(endpoint):
    endpoint.script = lambda request: says(GOOD) if request.get("enable_thinking") is False else error(400)
    assert ask(endpoint, extra_body={"enable_thinking": False})[0] == FILLED


@pytest.mark.parametrize(("reply", "reason"), OUTAGES)
def test_an_empty_account_or_a_dead_key_is_an_outage_with_its_reason(endpoint, reply, reason):
    endpoint.script = lambda request: reply
    with pytest.raises(ModelUnavailable, match=reason) as outage:
        ask(endpoint)
    assert reason not in outage.value.brief


def test_flagged_input_is_refused_for_good(endpoint):
    flagged = Reply({"error": {"message": "flagged", "metadata": {"reasons": ["x"]}}}, 403)
    endpoint.script = lambda request: flagged if "猫" in str(request["messages"]) else says(GOOD)
    with pytest.raises(ModelRefused, match="flagged"):
        ask(endpoint)
