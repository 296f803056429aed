import pytest
from playwright.sync_api import expect

from harness import Memory, fact
from notegrove.cli.browser import plan_visit, prepared_queries, runnable
from notegrove.config.settings import Settings


def after_the_story(query):
    return query.replace("datetime()", "datetime('2027-01-01')")


@pytest.mark.parametrize("name", prepared_queries())
def test_each_query_says_what_it_shows_and_stays_in_its_namespace(name, demo, memory):
    query = prepared_queries()[name]
    assert query.startswith("// ")
    assert demo.cypher(after_the_story(query))
    assert memory.cypher(query) == []


def test_facts_that_ended_or_have_not_begun_are_left_out(memory):
    homes = {"Oslo": "2019-01-01", "Rome": "2020-01-01", "Lima": "2999-01-01"}
    memory.add(*(fact("Ann", "lives_in", city, time) for city, time in homes.items()))
    queries = prepared_queries()
    assert [row["b"]["name"] for row in memory.cypher(queries["facts"])] == ["Rome"]
    assert [row["other"]["name"] for row in memory.cypher(queries["entity"])] == ["Rome"]
    assert [(row["was"], row["became"]) for row in memory.cypher(queries["changes"])] == [("Oslo", "Rome")]


@pytest.mark.parametrize("awkward", ['o\'brien "我" $namespace //', "\\", "\\u0027 \\\\u0027 \\'"])
def test_any_namespace_is_written_as_itself(service, memory, awkward):
    named = Memory(service, memory.namespace + awkward)
    named.add(fact("Ann", "lives_in", "Oslo", "2020-01-01"))
    [row] = service.cypher(runnable("facts", named.namespace))
    assert row["a"]["namespace"] == named.namespace


def test_neo4j_browser_draws_the_demo(service, page):
    visit = plan_visit(Settings(data_dir=service.data_dir), runnable("facts", "demo"))
    page.goto(visit.url)
    page.get_by_test_id("password").fill(visit.password)
    page.get_by_test_id("connect").click()
    expect(page.get_by_text("You are connected as user").first).to_be_visible()
    page.get_by_test_id("editor-Run").click()
    nodes = page.locator("svg g.node")
    for name in ("Maya", "Tomas", "Lantern", "Tidepool"):
        expect(nodes.filter(has_text=name).first).to_be_visible()
    expect(page.locator("svg g.relationship").filter(has_text="OWNED_BY").first).to_be_visible()
