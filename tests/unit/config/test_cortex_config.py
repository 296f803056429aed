import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from notegrove.config.cortex import KEYS, expand, translate
from notegrove.config.settings import load_settings
from notegrove.contract.errors import InvalidRequest, StartupError


@pytest.fixture
def load(tmp_path):
    def loaded(values):
        file = tmp_path / "config.yaml"
        file.write_text(json.dumps(values), encoding="utf-8")
        return load_settings(file)

    return loaded


def test_a_pasted_cortex_block_is_understood(load, monkeypatch):
    monkeypatch.setenv("MODEL_KEY", "secret")
    endpoint = {"provider": "openai", "apiKey": "${MODEL_KEY}", "baseURL": "https://models.example/v1"}
    anti = {"enabled": False, "maxBoost": 2, "hitWeight": 0.1, "recentWindowDays": 7}
    settings = load(
        {
            "enabled": True,
            "dbPath": "/old",
            "readTuning": {"anything": 1},
            "autoSync": False,
            "autoReflect": True,
            "autoReflectIntervalMinutes": 10,
            "embedding": endpoint | {"model": "e", "dimensions": 256, "timeoutMs": 5000, "maxRetries": 2},
            "llm": endpoint | {"model": "l"},
            "reranker": {"model": "r", "baseUrl": "https://rerank.example"},
            "readFusion": {"maxCandidates": 4, "authoritative": False, "channelTopK": {}},
            "memoryDecay": {"defaultHalfLifeDays": 9, "halfLifeByEventType": {"fix": 3}, "antiDecay": anti},
        }
    )
    assert (settings.auto_sync, settings.auto_reflect, settings.auto_reflect_interval_minutes) == (
        False,
        True,
        10,
    )
    assert (settings.embedding_model, settings.embedding_dimensions) == ("e", 256)
    assert (settings.embedding_timeout_seconds, settings.embedding_attempts) == (5, 2)
    assert (settings.llm_api_key, settings.reranker_base_url) == ("secret", "https://rerank.example")
    assert settings.read_fusion.model_dump() == {"enabled": True, "max_candidates": 4, "authoritative": False}
    assert (settings.decay.default_half_life_days, settings.decay.half_life_by_event_type["fix"]) == (9, 3)
    assert list(settings.decay.anti_decay.model_dump().values()) == list(anti.values())


def test_our_own_names_win(load):
    decay = load({"decay": {"min_floor": 0.5}, "memoryDecay": {"minFloor": 0.1, "enabled": False}}).decay
    assert (decay.min_floor, decay.enabled) == (0.5, False)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"llm": {"modle": "x"}}, "llm.modle: unknown"),
        ({"llm": "x"}, "llm must hold"),
        ({"llm": {"apiKey": "${NO_SUCH_KEY}"}}, "NO_SUCH_KEY"),
        ({"embedding": {"timeoutMs": "soon"}}, "timeoutMs must be a number"),
        ({"memoryDecay": {"minFloor": 2}}, "min_floor"),
    ],
)
def test_a_mistake_is_named(load, values, cause):
    with pytest.raises(StartupError, match=cause):
        load(values)


def test_variables_are_read_as_openclaw_reads_them():
    assert expand("${A}/$${A}/${lower}/$A", {"A": "${B}"}, "here") == "${B}/${A}/${lower}/$A"


names = st.sampled_from([*sorted(KEYS), "model", "timeoutMs", "antiDecay", "maxBoost", "x"])
leaves = st.none() | st.floats() | st.integers() | st.text("${A}", max_size=6) | st.just([])


@given(
    st.dictionaries(names, st.recursive(leaves, lambda inner: st.dictionaries(names, inner), max_leaves=4))
)
def test_any_block_gives_settings_or_a_clear_error(block):
    with suppress(InvalidRequest):
        assert all(name == name.lower() for name in translate(block, {}).settings)
