"""The recall benchmark must keep working through the public API, on the shipped defaults."""

from statistics import fmean

import pytest

from benchmarks.datasets import read_own
from benchmarks.recall import ask
from benchmarks.service import Api


def test_the_benchmark_gives_the_published_recall_on_technical_turns(service):
    [conversation] = [own for own in read_own() if own.name == "technical"]
    api = Api(service.url)
    outcomes = ask(api, api.load(conversation.notes), conversation)
    assert len(outcomes) == 40
    assert fmean(outcome.recall for outcome in outcomes) == pytest.approx(0.85, abs=0.04)
