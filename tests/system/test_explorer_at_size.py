"""The explorer on 2,000 notes in English and Chinese, at a phone's width."""

import pytest
from playwright.sync_api import expect

from harness import Memory, Service, emptied, fact, scripted_models

LONG_CHAT, TURNS, CHATS = "the long one/../长", 130, 45
MOVES = 25


def turn(number):
    return (
        f"Turn {number} is about shelf s{number}." if number % 2 else f"第{number}句说的是 s{number} 号架子。"
    )


@pytest.fixture(scope="module")
def idle(spare_neo4j, embedder, tmp_path_factory):
    """No job is needed to read the pages, and 2,000 would take a minute."""
    settings = {**scripted_models(embedder), "api_key": "sesame", "workers": False}
    with Service(tmp_path_factory.mktemp("idle") / "data", emptied(spare_neo4j), **settings) as service:
        yield service


@pytest.fixture(scope="module")
def large(idle):
    memory = Memory(idle)
    # All at one time, as an import of a list without times has them.
    notes = [{"content": turn(at), "session": LONG_CHAT, "time": "2025-06-01"} for at in range(TURNS)]
    notes += [fact("林晓", "lives_in", f"城市{at}", f"{2000 + at}-01-01") for at in range(MOVES)]
    notes += [fact("Bug", "owned_by", name, "2025-01-01") for name in ("Ana", "Ben")]
    notes += [
        {
            "content": turn(at),
            "role": "tool",
            "session": f"chat {at % CHATS}",
            "time": f"2024-01-01T00:{at % CHATS:02}Z",
        }
        for at in range(len(notes), 2_000)
    ]
    for start in (0, 1_000):
        memory.write(*notes[start : start + 1_000])
    assert memory.status()["notes"] == 2_000
    return memory


@pytest.fixture
def phone(large, page):
    page.set_viewport_size({"width": 360, "height": 740})

    def open_as(access, place):
        key = large.service.key(access=access, namespaces=large.namespace)["Authorization"].split()[1]
        page.add_init_script(f"sessionStorage.setItem('notegrove-key', '{key}')")
        page.goto(f"{large.service.url}/#namespace={large.namespace}&{place}")
        return page

    return open_as


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_conversation_is_read_in_order_from_the_list_and_from_a_hit(phone):
    page = phone("write", "view=conversations")
    listed = page.get_by_role("list", name="Conversations").get_by_role("listitem")
    expect(listed.first).to_contain_text(f"{TURNS} turns")
    page.get_by_role("link", name="Older").click()
    expect(listed).to_have_count(CHATS + 1 - 30)
    assert fits(page)
    page.go_back()
    page.get_by_role("link", name=turn(0)).click()
    turns = page.locator(".turns .text")
    for start in range(0, TURNS, 50):
        if start:
            page.get_by_role("link", name="Later").first.press("Enter")
        expect(turns).to_have_text([turn(at) for at in range(start, min(start + 50, TURNS))])
    assert fits(page) and not page.get_by_role("link", name="Later").count()

    page.get_by_role("link", name="Notes").click()
    page.get_by_label("Search the notes").fill("s88")
    page.keyboard.press("Enter")
    page.get_by_role("list", name="Hits").get_by_role("link", name=LONG_CHAT).first.click()
    sought = page.locator("[aria-current=location]")
    expect(sought).to_contain_text(turn(88))
    expect(sought).to_be_in_viewport()
    page.get_by_role("link", name="First").first.click()
    expect(turns.first).to_have_text(turn(0))


def test_a_supplied_fact_is_rejected_from_its_timeline(large, phone):
    page = phone("write", "view=entity&entity=林晓")
    homes = page.get_by_role("list", name="lives in").get_by_role("listitem")
    expect(homes.first).to_contain_text(f"林晓 lives_in 城市{MOVES - 1}")
    for _ in range(2):
        page.get_by_role("button", name="Show more").click()
    expect(homes).to_have_count(MOVES)
    assert fits(page)
    homes.first.get_by_role("button", name="Reject").click()
    expect(page.get_by_role("region", name="Rejected")).to_contain_text(f"城市{MOVES - 1}")
    assert large.facts("林晓") == {("林晓", "lives_in", f"城市{MOVES - 2}")}


def test_every_page_fits_and_a_key_that_only_reads_is_offered_no_change(large, phone):
    [note] = large.get("/v1/notes", limit=1)["notes"]
    large.patch(f"/v1/notes/{note['id']}", tags=["x" * 200])
    page = phone("read", "")
    headings = {
        f"view=note&id={note['id']}": "Note",
        f"view=edit&id={note['id']}": "No access",
        "view=conflicts": "Conflicts",
        "view=entity&entity=林晓": "林晓",
        "view=graph&entity=Bug": "Bug",
        "view=entities": "Entities",
        "view=import": "Import",
        "q=架子": "Notes",
    }
    for place, heading in headings.items():
        page.goto(f"{large.service.url}/#namespace={large.namespace}&{place}")
        expect(page.locator("h1")).to_have_text(heading)
        offered = page.locator("a, button").all_text_contents()
        changes = ("Edit", "Erase", "Revert", "Save", "Reject new", "Accept new", "Bring back", "Import")
        assert not [text for text in offered if text.startswith(changes) or text == "Reject"], place
        assert fits(page) and not page.locator("textarea, [type=file]").count(), place
