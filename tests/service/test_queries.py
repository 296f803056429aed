"""The files under cypher/ against the real server, and against the code that uses them."""

import re
from pathlib import Path

import neo4j

import notegrove
from notegrove.graph.queries import migrations, named_queries, query_text

SOURCE = "".join(path.read_text(encoding="utf-8") for path in Path(notegrove.__file__).parent.rglob("*.py"))
# These read every node of a kind on purpose.
MAY_SCAN = {"copying.nodes", "copying.relationships", "store.last_node"}
UNKNOWN_NAME = ("01N50", "01N51", "01N52")


def operators(plan):
    yield plan["operatorType"].partition("@")[0]
    for child in plan.get("children", ()):
        yield from operators(child)


def test_every_query_is_used():
    assert [name for name in named_queries() if f'"{name}"' not in SOURCE] == []


def test_every_query_plans_and_none_scans_other_namespaces(service):
    scanning = set()
    login = service.login
    with neo4j.GraphDatabase.driver(
        login.uri, auth=(login.user, login.password), notifications_min_severity="OFF"
    ) as driver:
        for name in named_queries():
            plan = driver.execute_query("EXPLAIN " + query_text(name, "a"), dimensions=384).summary.plan
            if any(
                re.search("AllNodesScan|LabelScan|LabelsScan|TypeScan|RelationshipsScan", step)
                for step in operators(plan)
            ):
                scanning.add(name)
    assert scanning <= MAY_SCAN


def test_no_query_names_what_the_store_does_not_know_and_so_is_planned_again(service):
    login, unknown = service.login, []
    with neo4j.GraphDatabase.driver(login.uri, auth=(login.user, login.password)) as driver:
        for name in named_queries():
            summary = driver.execute_query("EXPLAIN " + query_text(name, "a"), dimensions=384).summary
            unknown += [
                s.status_description for s in summary.gql_status_objects if s.gql_status in UNKNOWN_NAME
            ]
    assert unknown == []


def test_the_migrations_add_up_to_the_indexes(service):
    declared = set(re.findall(r"CREATE [A-Z ]*(?:INDEX|CONSTRAINT) (\w+)", str(migrations())))
    found = {row["name"] for row in service.cypher("SHOW INDEXES YIELD name, type WHERE type <> 'LOOKUP'")}
    assert found == declared | {"note_vector_a", "entity_vector_a"}


def test_no_lookup_scans_while_the_statistics_are_those_of_an_empty_store(empty_neo4j):
    def scans(name):
        forced = query_text(name, "a").replace("\n", " replan=force EXPLAIN ", 1)
        return [step for step in operators(driver.execute_query(forced).summary.plan) if "Scan" in step]

    login = empty_neo4j
    with neo4j.GraphDatabase.driver(
        login.uri, auth=(login.user, login.password), notifications_min_severity="OFF"
    ) as driver:
        for statement in [*migrations()[1], "CALL db.awaitIndexes()", "CALL db.prepareForReplanning()"]:
            driver.execute_query(statement)
        assert scans("enrichment.link") == []
        driver.execute_query(
            "UNWIND range(1, 120) AS at "
            "CREATE (:Note {namespace: 'a', id: at})-[:MENTIONS]->(:Entity {namespace: 'a', key: at})"
        )
        assert scans("facts.retract") == scans("facts.timeline") == scans("reading.of_note") == []
