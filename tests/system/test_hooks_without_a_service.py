import socket

import psutil

from harness import Service, scripted_models, wait_for
from hooked import Hooked
from notegrove.local.pid_file import running_service, stop_service
from scripted import Reply, error


def end(processes):
    for process in processes:
        process.terminate()
    psutil.wait_procs(processes)


def test_a_hook_starts_the_service_and_no_turn_is_lost_meanwhile(empty_neo4j, endpoint, tmp_path):
    absent = Service(tmp_path / "data", empty_neo4j, api_key="sesame", **scripted_models(endpoint))
    hooked = Hooked(tmp_path, "claude-code", absent.url, data_dir=absent.data_dir, **absent.settings)
    shop, said = hooked.project("shop"), ["One.", "Two.", "Three."]
    # Until the embedder answers, the service cannot be ready.
    answer, released = endpoint.script, []
    endpoint.script = lambda request: wait_for(lambda: released) and answer(request)
    try:
        assert (
            "does not answer" in hooked.send("UserPromptSubmit", "s", shop, prompt=said[0])["systemMessage"]
        )
        assert hooked.send("Stop", "s", shop, last_assistant_message=said[1]) == {}
        assert hooked.send("UserPromptSubmit", "s", shop, prompt=said[2]) == {}
        assert len(hooked.spool.waiting()) == 3
        released.append(True)
        wait_for(lambda: not hooked.spool.waiting() and not hooked.background())
        turns = hooked.memory(absent, shop).get("/v1/turns", session="claude-code:s")["turns"]
        assert [turn["content"] for turn in turns] == said and running_service(absent.data_dir)
    finally:
        end(hooked.background())
        stop_service(absent.data_dir)


def test_a_project_with_another_service_or_a_refused_key_neither_gets_nor_holds_up_other_turns(
    endpoint, tmp_path
):
    hooked = Hooked(tmp_path, "codex", endpoint.url)
    for text, url in (
        ("private", "http://127.0.0.1:1"),
        ("forbidden", endpoint.url),
        ("allowed", endpoint.url),
    ):
        hooked.spool.add({"url": url, "namespace": text, "text": text})
    endpoint.script = lambda request: error(403) if request["text"] == "forbidden" else Reply({"stored": 1})
    hooked.send("Stop", "s", tmp_path, last_assistant_message="own")
    assert [request["text"] for request in endpoint.requests] == ["forbidden", "allowed", "own"]
    assert len(hooked.spool.waiting()) == 2 and not hooked.spool.refused()


def test_neither_silence_nor_a_stranger_nor_bad_input_breaks_a_prompt(endpoint, tmp_path):
    endpoint.script = lambda request: Reply({"hello": 1})
    with socket.create_server(("127.0.0.1", 0)) as silent:
        hooked = Hooked(tmp_path, "codex", endpoint.url, data_dir=tmp_path / "data")
        try:
            told = hooked.send("UserPromptSubmit", "s", tmp_path, prompt="One.")
            assert "does not answer as notegrove does" in told["systemMessage"]
            assert hooked.send("Stop", "s", tmp_path, last_assistant_message="Two.") == {}
            hooked.configure(url=f"http://127.0.0.1:{silent.getsockname()[1]}", recall_seconds=0.2)
            told = hooked.send("UserPromptSubmit", "s", tmp_path, prompt="Three.")
            assert told == {
                "systemMessage": "notegrove: nothing was recalled within 0.2 s. See `notegrove hooks`."
            }
            assert [hooked.run("Stop", text).stdout for text in ("", "[]", "{")] == [""] * 3
            assert len(hooked.spool.waiting()) == 3
        finally:
            end(hooked.background())
