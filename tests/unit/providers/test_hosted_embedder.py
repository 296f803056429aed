import asyncio

import numpy as np
import pytest

from harness import free_port
from notegrove.contract.errors import ModelRefused, ModelUnavailable
from notegrove.providers.endpoint import Endpoint
from notegrove.providers.hosted_embedder import HostedEmbedder
from scripted import OUTAGES, Reply, embeddings, error

TEXTS = [f"text {at}" for at in range(9)]


def embed(endpoint, texts=TEXTS):
    async def run():
        embedder = HostedEmbedder(Endpoint("EMBEDDING", endpoint.url + "/embeddings/", "m", attempts=2))
        try:
            return await embedder.embed(texts)
        finally:
            await embedder.close()

    return asyncio.run(run())


@pytest.mark.parametrize("status", [400, 413, 500])
def test_a_refused_batch_is_split_and_keeps_its_order(endpoint, status):
    expected = embed(endpoint)
    endpoint.script = lambda request: error(status) if len(request["input"]) > 2 else embeddings(request)
    assert np.allclose(embed(endpoint), expected)


def test_retry_after_is_honoured(endpoint, monkeypatch):
    waits = []
    sleep = asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: (waits.append(seconds), sleep(0))[1])
    endpoint.script = lambda request: (
        error(429, Retry_After="7") if len(endpoint.requests) == 1 else embeddings(request)
    )
    assert len(embed(endpoint)) == len(TEXTS)
    assert [wait for wait in waits if wait] == [7]


@pytest.mark.parametrize(
    "reply", [error(401), error(503), error(429, Retry_After="900"), Reply(b"<html>"), Reply({})]
)
def test_an_outage_names_the_model(endpoint, reply):
    endpoint.script = lambda request: reply
    with pytest.raises(ModelUnavailable, match=r"\bm\b"):
        embed(endpoint)


def test_a_zero_vector_is_refused(endpoint):
    endpoint.script = lambda request: Reply({"data": [{"index": 0, "embedding": [0, 0]}]})
    assert isinstance(embed(endpoint, ["a"])[0], ModelRefused)


def test_loopback_bypasses_the_proxy_and_no_other_key_is_sent(endpoint, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("OPENAI_API_KEY", "for-someone-else")
    embed(endpoint)
    assert "someone" not in endpoint.headers[0]["Authorization"]


@pytest.mark.parametrize(("reply", "reason"), OUTAGES)
def test_an_empty_account_or_a_dead_key_is_no_fault_of_the_texts(endpoint, reply, reason):
    endpoint.script = lambda request: reply
    with pytest.raises(ModelUnavailable, match=reason):
        embed(endpoint)
