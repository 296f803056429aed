"""Cortex Memory's configuration keys, as notegrove's settings."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from notegrove.contract.errors import InvalidRequest

MODELS = ("embedding", "llm", "reranker")

_ENDPOINT = {"model": "model", "apiKey": "api_key", "baseUrl": "base_url", "baseURL": "base_url"}
_SETTINGS = {
    **{f"{kind}.{key}": f"{kind}_{name}" for kind in MODELS for key, name in _ENDPOINT.items()},
    "embedding.dimensions": "embedding_dimensions",
    "embedding.timeoutMs": "embedding_timeout_seconds",
    "embedding.maxRetries": "embedding_attempts",
    "autoSync": "auto_sync",
    "autoReflect": "auto_reflect",
    "autoReflectIntervalMinutes": "auto_reflect_interval_minutes",
    "readFusion.enabled": "read_fusion.enabled",
    "readFusion.maxCandidates": "read_fusion.max_candidates",
    "readFusion.authoritative": "read_fusion.authoritative",
    "memoryDecay.enabled": "decay.enabled",
    "memoryDecay.minFloor": "decay.min_floor",
    "memoryDecay.defaultHalfLifeDays": "decay.default_half_life_days",
    "memoryDecay.halfLifeByEventType": "decay.half_life_by_event_type",
    "memoryDecay.antiDecay.enabled": "decay.anti_decay.enabled",
    "memoryDecay.antiDecay.maxBoost": "decay.anti_decay.max_boost",
    "memoryDecay.antiDecay.hitWeight": "decay.anti_decay.hit_weight",
    "memoryDecay.antiDecay.recentWindowDays": "decay.anti_decay.recent_window_days",
}
_BLOCKS = {path.rpartition(".")[0] for path in _SETTINGS} - {""}
# These changed nothing that has a setting here.
_INERT = {"enabled", "fallbackToBuiltin", "dbPath", "engineMode", "apiUrl"} | {
    f"{kind}.provider" for kind in MODELS
}
_TUNING = {
    "graphQualityMode",
    "wikiProjection",
    "vectorChunking",
    "writePolicy",
    "syncPolicy",
    "readTuning",
} | {
    f"readFusion.{key}"
    for key in ("channelWeights", "channelTopK", "minLexicalHits", "minSemanticHits", "lengthNorm")
}
KEYS = frozenset(path.partition(".")[0] for path in (*_SETTINGS, *_INERT, *_TUNING))

_VARIABLE = re.compile(r"\$(\$?)\{([A-Z_][A-Z0-9_]*)\}")


@dataclass
class Translation:
    settings: dict[str, Any] = field(default_factory=dict)
    tuning: list[str] = field(default_factory=list)
    """Cortex's keys that have no counterpart."""
    unknown: list[str] = field(default_factory=list)


def translate(block: Mapping[str, Any], variables: Mapping[str, str]) -> Translation:
    """Only renames. The settings' own validation judges the values."""
    result = Translation()

    def visit(path: str, value: Any) -> None:
        if value is None or value == "" or path in _INERT:
            return
        if path in _SETTINGS:
            *parents, name = _SETTINGS[path].split(".")
            place = result.settings
            for parent in parents:
                place = place.setdefault(parent, {})
            place[name] = _converted(
                path, expand(value, variables, path) if isinstance(value, str) else value
            )
        elif path in _BLOCKS:
            if not isinstance(value, dict):
                raise InvalidRequest(f"{path} must hold keys and values")
            for key, item in value.items():
                visit(f"{path}.{key}", item)
        else:
            (result.tuning if path in _TUNING else result.unknown).append(path)

    for key, value in block.items():
        visit(key, value)
    return result


def expand(text: str, variables: Mapping[str, str], where: str) -> str:
    """`${NAME}` as OpenClaw reads it, except that a missing variable is an error."""

    def value(found: re.Match[str]) -> str:
        if found[1]:
            return found[0][1:]
        if not variables.get(found[2]):
            raise InvalidRequest(f"{where} needs the variable {found[2]}, which is not set")
        return variables[found[2]]

    return _VARIABLE.sub(value, text)


def _converted(path: str, value: Any) -> Any:
    if path != "embedding.timeoutMs":
        return value
    try:
        return max(1.0, float(value) / 1000)
    except (TypeError, ValueError, OverflowError):
        raise InvalidRequest(f"{path} must be a number") from None
