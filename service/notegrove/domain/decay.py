"""How much of its freshness a note keeps: Cortex Memory's decay and anti-decay."""

import math

from pydantic import Field, PositiveFloat, field_validator

from notegrove.contract.base import Request

SECONDS_PER_DAY = 86_400
HALF_LIVES = {
    **dict.fromkeys(("issue", "incident", "fix", "action_item", "blocker"), 30.0),
    **dict.fromkeys(("plan", "milestone", "follow_up"), 60.0),
    **dict.fromkeys(("decision", "insight", "retrospective"), 120.0),
    **dict.fromkeys(("preference", "constraint", "requirement", "dependency", "assumption"), 240.0),
}


class AntiDecay(Request):
    enabled: bool = True
    max_boost: float = Field(1.6, ge=1)
    hit_weight: float = Field(0.08, ge=0)
    recent_window_days: PositiveFloat = 30


class Decay(Request):
    enabled: bool = True
    min_floor: float = Field(0.15, ge=0, le=1)
    default_half_life_days: PositiveFloat = 90
    half_life_by_event_type: dict[str, PositiveFloat] = HALF_LIVES
    anti_decay: AntiDecay = AntiDecay()

    @field_validator("half_life_by_event_type")
    @classmethod
    def _over_the_defaults(cls, chosen: dict[str, float]) -> dict[str, float]:
        return HALF_LIVES | chosen

    def factor(self, event_type: str | None, age_days: float, hits: int, days_since_hit: float) -> float:
        """From the floor up to 1. With decay off only the boost is left, which can exceed 1."""
        boost = 1.0
        anti = self.anti_decay
        if hits and anti.enabled:
            fresh = max(0.0, 1 - max(0.0, days_since_hit) / anti.recent_window_days)
            boost = min(anti.max_boost, 1 + math.log1p(hits) * anti.hit_weight * (0.5 + 0.5 * fresh))
        if not self.enabled:
            return boost
        half_life = self.half_life_by_event_type.get(event_type or "", self.default_half_life_days)
        return min(1.0, boost * max(self.min_floor, math.pow(2, -max(0.0, age_days) / max(1.0, half_life))))
