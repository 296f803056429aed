"""The TypeScript package, from its packed tarball in a fresh project."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import environment
from programs import node, node_modules, npm

SOURCE = Path(__file__).parents[2] / "integrations" / "typescript"
NEEDED = json.loads((SOURCE / "package.json").read_bytes())["devDependencies"]


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("typescript") / "package"
    shutil.copytree(SOURCE, folder, ignore=shutil.ignore_patterns("node_modules", "dist"))
    wanted = NEEDED | json.loads((SOURCE / "package.json").read_bytes())["dependencies"]
    (folder / "node_modules").symlink_to(
        node_modules(*(f"{name}@{at.lstrip('^')}" for name, at in wanted.items()))
    )
    return folder


def test_the_types_are_those_of_the_openapi_document(service, checkout):
    npm("run", "generate", cwd=checkout, NOTEGROVE_URL=service.url)
    made, kept = ((folder / "src/schema.ts").read_text(encoding="utf-8") for folder in (checkout, SOURCE))
    assert made == kept, "stale: run `npm run generate` in integrations/typescript, beside a running service"


def test_the_client_and_the_middleware_work_from_the_tarball(service, memory, checkout, tmp_path):
    npm("pack", "--pack-destination", tmp_path, cwd=checkout)
    (tmp_path / "package.json").write_text('{"type": "module"}', encoding="utf-8")
    npm("install", "--prefer-offline", *tmp_path.glob("*.tgz"), f"ai@{NEEDED['ai']}", cwd=tmp_path)
    shutil.copy(Path(__file__).with_name("typescript_user.ts"), tmp_path / "user.ts")
    strictly = ["--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2023", "user.ts"]
    variables = environment(url=service.url, namespace=memory.namespace)
    for command in ([checkout / "node_modules/typescript/bin/tsc", *strictly], ["user.js"]):
        arguments = [node(), *command]
        done = subprocess.run(arguments, cwd=tmp_path, env=variables, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
    seen = json.loads(done.stdout)

    assert seen["found"] == "The ferry leaves at nine."
    assert (seen["refused"], seen["notes"]) == ([422, "invalid_request"], 0)
    assert [prompt.count("Quillon") for prompt in seen["prompts"]] == [1, 1, 0, 0]
    assert seen["warnings"] == 2
    assert json.loads(seen["prompts"][-1])[0]["content"] == [
        {"type": "text", "text": "What does my parrot eat?"}
    ]
    turns = {
        name: [turn["content"] for turn in memory.get("/v1/turns", session=name)["turns"]] for name in "ab"
    }
    assert turns == {
        "a": ["My parrot is called Quillon, and he only eats papaya.", "Noted."],
        "b": ["What does my parrot eat?", "Papaya, you said."],
    }
