import asyncio

from notegrove.providers.endpoint import Endpoint
from notegrove.providers.hosted_reranker import HostedReranker
from scripted import Reply, error


def test_an_endpoint_that_wants_texts_gets_them_and_never_both(endpoint):
    scores = Reply([{"index": 1, "score": 3.0}, {"index": 0, "score": -2.0}])
    endpoint.script = lambda request: scores if request.keys() == {"query", "texts"} else error(422)

    async def twice():
        reranker = HostedReranker(Endpoint("RERANKER", endpoint.url, "m"))
        try:
            return [await reranker.score("q", ["a", "b"]) for _ in range(2)]
        finally:
            await reranker.close()

    assert asyncio.run(twice()) == [[-2.0, 3.0]] * 2
    assert len(endpoint.requests) == 3
