import json
import os
import re
import subprocess
from pathlib import Path

from notegrove.bundled import bundled
from programs import node

PLUGIN = bundled("integrations", "openclaw")
MANIFEST = json.loads((PLUGIN / "openclaw.plugin.json").read_text(encoding="utf-8"))


def test_the_plugin_against_a_scripted_service():
    command = [node(), "--test", "--test-timeout=120000", Path(__file__).with_name("plugin.test.mjs")]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_plugin_has_the_tools_of_the_service(service):
    """UPDATE_PLUGIN_TOOLS=1 writes the file anew."""
    offered = service.http.get("/v1/tools").raise_for_status().json()
    file = PLUGIN / "tools.json"
    if os.environ.get("UPDATE_PLUGIN_TOOLS"):
        file.write_text(json.dumps(offered, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")
    assert json.loads(file.read_text(encoding="utf-8")) == offered
    assert sorted(MANIFEST["contracts"]["tools"]) == sorted(tool["name"] for tool in offered["tools"])


def test_all_that_the_plugin_uses_is_declared():
    code = "".join(file.read_text(encoding="utf-8") for file in PLUGIN.glob("*.js"))
    manual = bundled("docs", "openclaw.md").read_text(encoding="utf-8")
    endpoints = set(re.findall(r"/v1/[a-z/]+", code))
    assert len(endpoints) == 5
    assert all(endpoint in MANIFEST["description"] and endpoint in manual for endpoint in endpoints)
    keys = set(re.findall(r"\bconfig\.(\w+)", code))
    assert keys == set(MANIFEST["configSchema"]["properties"])
    assert all(f"`{key}`" in manual for key in keys)
    modules = set(re.findall(r'from "([^.].*)"', code))
    assert modules == {"node:crypto", "node:fs", "node:os", "node:path", "node:timers/promises"}
    assert set(re.findall(r"\bprocess\.\w+", code)) == {"process.pid"}
