"""Starting, stopping and crashing the real processes."""

from dataclasses import replace

import psutil
import pytest

from harness import Memory, Service, cypher, free_port, wait_for
from notegrove.core.errors import StartupError
from notegrove.graph.store import check_version


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_acknowledged_notes_survive_every_way_of_ending(tmp_path):
    with Service(tmp_path / "记忆 folder") as service:
        memory, written = Memory(service), []

        def write_then(end):
            written.extend(memory.add(f"The code for locker {len(written)} is in the blue book."))
            end()
            if service.process.poll() is not None:
                service.launch()
            service.wait_until_ready()
            assert set(memory.ids("locker code")) == set(written)

        def kill_neo4j():
            java = service.java()
            java.kill()
            wait_for(lambda: has_ended(java))
            assert memory.post("/v1/search", expect=503, query="locker")["error"]["code"] == "unavailable"

        assert "already in use" in Service(service.data_dir).refusal()
        write_then(kill_neo4j)
        left_behind = service.java()
        write_then(service.kill)
        assert has_ended(left_behind)
        write_then(lambda: (java := service.java(), service.kill(), java.kill()))
        java = service.java()
        service.stop()
        assert service.process.returncode == 0
        assert has_ended(java)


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
        check_version(version, "bolt://db")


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
    with Service(tmp_path / "data", service.login, api_key="sesame", workers=False) as guarded:
        assert guarded.http.get("/v1/status").status_code == 200
        for header in ("", "Bearer sesam", "Basic sesame"):
            assert guarded.http.get("/v1/status", headers={"Authorization": header}).status_code == 401
        assert guarded.http.get("/readyz", headers={"Authorization": ""}).status_code == 200


def test_a_taken_port_is_named(service, tmp_path):
    second = Service(tmp_path / "data", service.login)
    second.port = service.port
    assert f"Cannot listen on 127.0.0.1:{service.port}" in second.refusal()
