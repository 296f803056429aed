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
    page.get_by_role("link", name="Graph").click()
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


def test_a_double_click_settles_one_conflict_and_the_rejected_fact_says_so_on_its_note(memory, explorer):
    owners = [
        fact(task, "owned_by", name, "2025-01-01") for task in ("Bug", "Fix") for name in ("Ana", "Ben")
    ]
    memory.write(*owners)
    page = explorer("view=conflicts")
    buttons = page.get_by_role("button", name="Reject new fact")
    buttons.first.hover()
    page.mouse.down()
    page.mouse.up()
    # The slowest double click: the next conflict has taken the place of the first.
    expect(buttons).to_have_count(1)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.get_by_role("link", name="Rejected").click()
    page.get_by_role("link", name="owned_by Ben").click()
    expect(page.locator(".attributes s")).to_contain_text("owned by Ben")
    expect(page.locator(".attributes")).to_contain_text("rejected")
    assert len(memory.get("/v1/conflicts")["conflicts"]) == 1


def test_an_edit_that_is_not_saved_is_left_only_on_purpose(memory, explorer):
    [note_id] = memory.add("The ferry leaves at nine.")
    page = explorer(f"view=note&id={note_id}")
    page.get_by_role("link", name="Edit").click()
    text = page.get_by_role("textbox", name="Text", exact=True)
    text.fill("The ferry leaves at ten.")
    for leave in (page.go_back, page.get_by_role("link", name="Entities").click):
        leave()
        page.get_by_role("dialog").get_by_role("button", name="Cancel").click()
        page.wait_for_url("**view=edit**")
        expect(text).to_have_value("The ferry leaves at ten.")
    with page.expect_event("dialog") as reloading:
        page.evaluate("setTimeout(() => location.reload())")
    assert reloading.value.type == "beforeunload"
    reloading.value.dismiss()
    page.go_back()
    page.get_by_role("button", name="Leave").click()
    expect(page.get_by_role("heading", name="Note", exact=True)).to_be_visible()
    assert memory.note(note_id)["content"] == "The ferry leaves at nine."


def test_a_persons_page_shows_how_a_fact_changed_and_one_click_rejects_it(memory, explorer):
    said = {
        "2024-01-10": "I live in Leeds.",
        "2024-06-10": "I moved to Bristol.",
        "2024-07-01": "I work at Norvo.",
    }
    said["2024-09-01"] = "I quit my job at Norvo."
    memory.add(
        *({"content": text, "speaker": "Ana", "session": day, "time": day} for day, text in said.items())
    )
    memory.settle(900)
    page = explorer("view=entity&entity=ana")
    homes = page.get_by_role("list", name="lives in").get_by_role("listitem")
    expect(homes).to_contain_text(["“I moved to Bristol.”", "“I live in Leeds.”"])
    expect(homes.last).to_contain_text("no longer true")
    expect(page.get_by_role("list", name="works at")).to_contain_text("“I quit my job at Norvo.”")
    profile = page.get_by_role("region", name="Profile")
    expect(profile).to_contain_text("Bristol")

    homes.first.get_by_role("button", name="Reject").click()
    expect(profile).to_contain_text("Leeds")
    assert memory.facts("Ana") == {("Ana", "lives_in", "Leeds")}
    page.get_by_role("button", name="Bring back").click()
    expect(profile).to_contain_text("Bristol")
    page.get_by_role("button", name="It has not ended").click()
    expect(profile).to_contain_text("Norvo")


def test_rejecting_one_period_leaves_the_others_and_one_click_brings_all_of_it_back(memory, explorer):
    homes = {"2018": "Leeds", "2019": "Leeds", "2020": "Graz", "2023": "Leeds"}
    memory.add(*(fact("Pia", "lives_in", home, f"{year}-06-01", id=year) for year, home in homes.items()))
    page = explorer("view=entity&entity=Pia")
    periods = page.get_by_role("list", name="lives in").get_by_role("listitem")
    periods.last.get_by_role("button", name="Reject").click()
    expect(periods).to_contain_text(["Leeds", "Graz"])
    expect(periods).to_have_count(2)
    page.get_by_role("button", name="Bring back").press("Enter")
    expect(periods.last).to_contain_text("Said in 1 more note")
    expect(page.get_by_role("region", name="Rejected")).to_have_count(0)


def test_dropped_files_are_imported_and_each_is_accounted_for(memory, service, page):
    page.goto(f"{service.url}/#namespace={memory.namespace}")
    page.get_by_text("This namespace has no notes yet").wait_for()
    files = {
        "窑.txt": "窑温要烧到一千二百度。",
        "<b>.pdf": "%PDF-1.4 cut",
        "kiln.md": "# Kiln\n\nFire it slowly.",
    }
    transfer = page.evaluate_handle(
        """files => {
          const transfer = new DataTransfer();
          for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
          return transfer;
        }""",
        files,
    )
    page.dispatch_event("main", "drop", {"dataTransfer": transfer})
    lines = page.get_by_role("list", name="Imported files").get_by_role("listitem")
    expect(lines).to_contain_text(["1 note stored", "damaged", "1 note stored"])
    again = {"name": "kiln.md", "mimeType": "text/plain", "buffer": files["kiln.md"].encode()}
    page.get_by_label("Files to import").set_input_files(again)
    expect(lines.last).to_contain_text("Nothing new")
    assert memory.search("窑温")[0]["source"].startswith("窑")
