import pytest

from harness import Memory, fact, triple

BLOCKS = ("Card bug", "blocks", "Launch")
OWNED = ("Card bug", "owned_by", "Ana")
LIVES = ("Ana", "lives_in", "Porto")
DEPENDS = ("Press kit", "depends_on", "Launch")


@pytest.fixture(scope="module")
def team(service):
    memory = Memory(service)
    memory.add(*(fact(*stated, id=stated[1]) for stated in (BLOCKS, OWNED, LIVES, DEPENDS)))
    return memory


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {BLOCKS, DEPENDS}),
        ({"dir": "outgoing"}, set()),
        ({"dir": "incoming", "rel": "blocks"}, {BLOCKS}),
        ({"dir": "outgoing", "rel": "blocked_by"}, {BLOCKS}),
        ({"depth": 2}, {BLOCKS, DEPENDS, OWNED}),
        ({"depth": 3, "rel": ["blocks", "Owned By"]}, {BLOCKS, OWNED}),
    ],
)
def test_neighbours_by_relation_direction_and_depth(team, options, expected):
    assert team.facts("LAUNCH", **options) == expected


def test_a_path_comes_with_its_evidence(team):
    reply = team.graph("launch", path_to="ana")
    assert [(triple(edge), edge["note_ids"]) for edge in reply["path"]] == [
        (BLOCKS, ["blocks"]),
        (OWNED, ["owned_by"]),
    ]
    assert {"Launch", "Card bug", "Ana"} <= {node["name"] for node in reply["nodes"]}


@pytest.mark.parametrize(
    ("start", "options", "expected"),
    [
        ("Press kit", {"path_to": "Porto"}, []),
        ("Press kit", {"path_to": "Porto", "max_depth": 4}, [DEPENDS, BLOCKS, OWNED, LIVES]),
        ("Card bug", {"path_to": "Porto", "dir": "outgoing"}, [OWNED, LIVES]),
        ("Porto", {"path_to": "Card bug", "dir": "outgoing"}, []),
        ("Porto", {"path_to": "Card bug", "dir": "incoming"}, [LIVES, OWNED]),
        ("Launch", {"path_to": "Ana", "rel": "blocks"}, []),
        ("Ana", {"path_to": "ana"}, []),
    ],
)
def test_paths_obey_length_direction_and_relation(team, start, options, expected):
    assert list(map(triple, team.graph(start, **options)["path"])) == expected


def test_an_unknown_name_gets_the_nearest_known_ones(team):
    reply = team.graph("Lanch")
    assert (reply["nodes"], reply["edges"], reply["suggestions"][0]) == ([], [], "Launch")
    assert team.graph("Launch", path_to="Oporto")["suggestions"][0] == "Porto"


def test_an_unknown_relation_names_the_known_ones(team):
    assert "depends_on" in team.graph("Launch", rel="x`]->() DELETE n //", expect=422)["error"]["message"]
