"""Starting, stopping and crashing the real processes."""

from dataclasses import replace

import pytest

from harness import Service, cypher, free_port
from notegrove.contract.errors import StartupError
from notegrove.domain.versions import check_neo4j


def test_a_wrong_address_and_a_wrong_password_get_their_own_messages(spare_neo4j, tmp_path):
    def refusal(**changes):
        return Service(tmp_path / "data", replace(spare_neo4j, **changes)).refusal()

    assert "Cannot reach Neo4j" in refusal(uri=f"bolt://127.0.0.1:{free_port()}")
    assert "Bolt port" in refusal(uri=spare_neo4j.http_url.replace("http", "bolt"))
    assert "not a Neo4j address" in refusal(uri=spare_neo4j.http_url)
    assert "NOTEGROVE_NEO4J_PASSWORD" in refusal(password="wrong")


@pytest.mark.parametrize("version", ["4.4.30", "5.26.0", "2025.12.1", "2026.05.0"])
def test_an_old_neo4j_is_named(version):
    with pytest.raises(StartupError, match=rf"{version} .* too old.* 2026\.06"):
        check_neo4j(version, "bolt://db")


def test_an_older_program_refuses_a_newer_store(empty_neo4j, tmp_path):
    cypher(empty_neo4j, "CREATE (:Store {name: 'notegrove', format: 999})")
    assert "upgrade notegrove" in Service(tmp_path / "data", empty_neo4j).refusal()


def test_a_store_refuses_a_second_embedder(service, endpoint, tmp_path):
    other = Service(
        tmp_path / "data", service.login, embedding_base_url=endpoint.url, embedding_model="other"
    )
    message = other.refusal()
    assert "granite" in message
    assert "other" in message


def test_other_machines_need_a_key(service, tmp_path):
    assert "NOTEGROVE_API_KEY" in Service(tmp_path / "data", service.login, host="0.0.0.0").refusal()


def test_a_taken_port_is_named(service, tmp_path):
    second = Service(tmp_path / "data", service.login)
    second.port = service.port
    assert f"Cannot listen on 127.0.0.1:{service.port}" in second.refusal()
