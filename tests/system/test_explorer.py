"""The explorer, in Chromium."""

import pytest
from playwright.sync_api import expect

from harness import fact

HTML = '<img src=x onerror="window.ran=1"><script>window.ran=1</script><b>kettle</b> &amp; 茶'
HTML_NAME = "<svg onload=window.ran=1>"


@pytest.fixture
def explorer(service, memory, page):
    faults, addresses = [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: addresses.append(request.url))

    def open_at(place=""):
        page.goto(f"{service.url}/#namespace={memory.namespace}&{place}")
        return page

    yield open_at
    assert faults == []
    assert page.evaluate("window.ran") is None
    assert [address for address in addresses if not address.startswith(service.url)] == []


def test_the_api_reference_loads_nothing_from_elsewhere_and_sends_requests(service, explorer, page):
    page.goto(f"{service.url}/docs")
    page.get_by_text("/v1/status", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"namespace": "default"')


def test_a_note_of_html_is_searched_edited_reverted_and_erased_as_text(memory, explorer):
    note_id, _ = memory.add(
        {"content": HTML, "speaker": HTML_NAME, "tags": [HTML_NAME], "entities": [HTML_NAME]},
        "The ferry leaves at nine.",
    )
    memory.settle()
    page = explorer()
    page.get_by_label("Search the notes").fill("kettle")
    page.keyboard.press("Enter")
    hit = page.get_by_role("list", name="Hits").get_by_role("listitem").first
    expect(hit).to_contain_text(HTML)
    hit.locator("summary").click()
    expect(hit).to_contain_text("Found through its meaning and its words")

    hit.get_by_role("link", name="kettle").click()
    expect(page.locator("p.content")).to_have_text(HTML)
    page.get_by_role("link", name="Edit").click()
    page.get_by_role("textbox", name="Text", exact=True).fill(f"{HTML} <i>boils</i>")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".history ins").filter(has_text="<i>boils</i>")).to_be_visible()
    assert memory.note(note_id)["content"] == f"{HTML} <i>boils</i>"
    assert page.locator("main img, main script, main b, main i").count() == 0

    page.get_by_role("button", name="Revert to version 1").click()
    expect(page.locator("p.content")).to_have_text(HTML)
    page.get_by_role("button", name="Erase").click()
    expect(page.get_by_role("dialog")).to_contain_text(HTML)
    page.get_by_role("button", name="Erase for good").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 note")
    memory.get(f"/v1/notes/{note_id}", expect=404)


def test_the_graph_looks_back_and_a_conflict_is_settled(memory, explorer):
    memory.write(
        fact("Pia", "lives_in", "Oslo", "2021-01-01"),
        fact("Pia", "lives_in", "Graz", "2025-01-01"),
        fact("Pia", "works_at", HTML_NAME, "2020-01-01"),
        fact("Bug", "owned_by", "Ana", "2025-01-01"),
        fact("Bug", "owned_by", "Ben", "2025-01-01"),
    )
    page = explorer("view=entities")
    page.get_by_role("link", name="Pia").click()
    drawing = page.get_by_role("group", name="Drawing of the graph")
    expect(drawing).to_contain_text("Graz")
    expect(drawing).to_contain_text(HTML_NAME[:12])
    expect(drawing).not_to_contain_text("Oslo")
    page.get_by_label("Date to look back to").fill("2022-06-01")
    page.get_by_role("button", name="Look back").click()
    expect(drawing).to_contain_text("Oslo")
    expect(drawing).not_to_contain_text("Graz")

    page.get_by_role("link", name="Conflicts").click()
    page.get_by_role("button", name="Accept new fact").click()
    expect(page.get_by_text("Nothing to settle")).to_be_visible()
    assert memory.facts("Bug") == {("Bug", "owned_by", "Ben")}
