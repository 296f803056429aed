from datetime import UTC, datetime

from notegrove.config.schema_file import load_schema
from notegrove.domain.timeline import Claim, build_timeline


def test_a_model_that_repeats_a_users_fact_still_cannot_close_it():
    said = [("Oslo", False), ("Oslo", True), ("Graz", True)]
    claims = [
        Claim(str(at), "note", "lives_in", city, datetime(2020 + at, 1, 1, tzinfo=UTC), generated=generated)
        for at, (city, generated) in enumerate(said)
    ]
    timeline = build_timeline(claims, {}, load_schema())
    assert [(interval.target, interval.valid_to) for interval in timeline.intervals] == [("Oslo", None)]
    assert timeline.pending == {"2": "0"}
