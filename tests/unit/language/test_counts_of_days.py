from datetime import date, timedelta

import pytest

from notegrove.language.dates import find_dates, past_weekdays

TODAY = date(2025, 3, 30)


@pytest.mark.parametrize(
    ("text", "days"),
    [
        *[("twenty-one days ago", 21), ("twenty one days ago", 21), ("a hundred and five days ago", 105)],
        *[
            ("1,000 days ago", 1000),
            ("room 12 two days ago", 2),
            ("一百二十天前", 120),
            ("二十一天前", 21),
            ("昨日", 1),
        ],
        *[("他说昨天去了", 1), ("It broke...3 days ago", 3), ("twenty‑one days ago", 21)],
    ],
)
def test_a_number_is_read_whole(text, days):
    assert [span.first for span in find_dates(text, TODAY)] == [TODAY - timedelta(days)]


@pytest.mark.parametrize(
    "text",
    [
        "1.5 years ago",
        "1,5 years ago",
        "2½ years ago",
        "half a year ago",
        "2-3 days ago",
        "a thousand and one days ago",
        "1.5年前",
        "一点五年前",
        "about .5 years ago",
        "聪明日记",
    ],
)
def test_the_tail_of_a_number_is_no_date(text):
    assert find_dates(text, TODAY) == []


@pytest.mark.parametrize(
    ("query", "past"),
    [
        ("What did Will eat on Tuesday?", True),
        ("Who called on Tuesday?", True),
        ("周二要了什么菜", True),
        ("What's planned on Tuesday?", False),
        ("周二要做什么", False),
    ],
)
def test_a_bare_weekday_is_read_only_in_a_question_about_the_past(query, past):
    assert [span.first for span in past_weekdays(query, TODAY)] == [date(2025, 3, 25)] * past
