"""OpenClaw's configuration file, and the plugin's place in it."""

import copy
import json
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import json5

from notegrove.bundled import bundled
from notegrove.config.cortex import expand
from notegrove.contract.errors import InvalidRequest, NotFound
from notegrove.formats.decoding import read_text
from notegrove.integrations.files import rewrite, write_private

PLUGIN = "notegrove"
CORTEX_PLUGINS = ("cortex-memory-pro", "openclaw-cortex-memory")
_Kind = TypeVar("_Kind")
_ASSIGNMENT = re.compile(r"""^\s*(?:export\s+)?(\w+)\s*=[ \t]*(?:"(.*?)"|'(.*?)'|([^#\n]*))""", re.MULTILINE)


class Host:
    """Changes are made in memory, and `save` writes them."""

    def __init__(self, state_dir: Path | None) -> None:
        chosen = None if state_dir else os.environ.get("OPENCLAW_CONFIG_PATH")
        folder = state_dir or Path(os.environ.get("OPENCLAW_STATE_DIR") or "~/.openclaw")
        self.state = folder.expanduser().resolve()
        self.file = Path(chosen).expanduser() if chosen else self.state / "openclaw.json"
        if not self.file.is_file():
            raise NotFound(f"There is no {self.file}. Set OpenClaw up first, or pass --state-dir.")
        self.plugin_dir = self.state / PLUGIN / "plugin"
        self._record_file = self.state / PLUGIN / "replaced.json"
        self._config = _read(self.file)
        self._documents = {self.file: self._config}
        self._plugins = self._config.get("plugins", {})
        if isinstance(self._plugins, dict) and list(self._plugins) == ["$include"]:
            included = self._plugins["$include"]
            if isinstance(included, str):
                path = self.file.parent / included
                self._plugins = self._documents[path] = _read(path)
        self._as_read = copy.deepcopy(self._documents)
        if not isinstance(self._plugins, dict):
            raise InvalidRequest(f"{self.file}: plugins must be an object.")
        if "$include" in self._config or '"$include"' in json.dumps(self._plugins):
            raise InvalidRequest(
                f"{self.file} builds its plugins with $include in a way that cannot be edited safely. "
                "Add the plugin by hand, as docs/openclaw.md shows."
            )

    @property
    def entry(self) -> dict[str, Any]:
        return self._get(dict, "entries", PLUGIN)

    @property
    def plugin_config(self) -> dict[str, Any]:
        return self._get(dict, "entries", PLUGIN, "config")

    @property
    def spool_dir(self) -> Path:
        return Path(self._get(str, "entries", PLUGIN, "config", "spoolDir") or self.state / PLUGIN / "spool")

    @property
    def slot(self) -> str:
        return self._get(str, "slots", "memory")

    @property
    def installed(self) -> bool:
        return bool(self.entry) and (self.plugin_dir / "index.js").is_file()

    @property
    def enabled(self) -> bool:
        return self.installed and self.entry.get("enabled") is not False and self.slot == PLUGIN

    def obstacles(self) -> list[str]:
        """The owner's own policies that keep the plugin from working. They are never changed here."""
        found = []
        if self._plugins.get("enabled") is False:
            found.append("plugins.enabled is false, so OpenClaw loads no plugin.")
        if PLUGIN in self._get(list, "deny"):
            found.append(f"plugins.deny lists {PLUGIN}.")
        tools = self._config.get("tools")
        if isinstance(tools, dict):
            key = "allow" if tools.get("allow") else "alsoAllow"
            narrowed = tools.get("allow") or tools.get("profile") not in (None, "full")
            if narrowed and not any(
                name in (tools.get(key) or []) for name in (PLUGIN, "group:plugins", "*")
            ):
                found.append(f'The tool policy hides the memory tools. Add "{PLUGIN}" to tools.{key}.')
        return found

    def cortex(self) -> tuple[str, dict[str, Any]] | None:
        """The id and configuration of the Cortex in use, or else of the newest one that is set up."""
        present = [name for name in CORTEX_PLUGINS if name in self._get(dict, "entries")]
        present.sort(key=lambda name: (name != self.slot, not self._is_on(name)))
        return (present[0], self._get(dict, "entries", present[0], "config")) if present else None

    def cortex_data(self, name: str, block: dict[str, Any]) -> Path | None:
        places = [self.state / "workspace/memory" / name, self.state / "extensions" / name / "data/memory"]
        if isinstance(chosen := block.get("dbPath"), str) and chosen:
            with suppress(InvalidRequest):
                places.insert(0, Path(expand(chosen, self.variables(), "dbPath")))
        return next((place for place in places if place.is_dir()), None)

    def variables(self) -> dict[str, str]:
        """What `${NAME}` can stand for: the environment, then the state folder's .env, then the env block."""
        block = self._config.get("env")
        block = block if isinstance(block, dict) else {}
        block = block | (block["vars"] if isinstance(block.get("vars"), dict) else {})
        dotenv = read_text(self.state / ".env") if (self.state / ".env").is_file() else ""
        return (
            {name: value for name, value in block.items() if isinstance(value, str)}
            | {
                name: double or single or bare.strip()
                for name, double, single, bare in _ASSIGNMENT.findall(dotenv)
            }
            | {name: value for name, value in os.environ.items() if value}
        )

    def install(self, config: dict[str, Any]) -> None:
        self._set(
            {"spoolDir": str(self.spool_dir)} | self.plugin_config | config, "entries", PLUGIN, "config"
        )
        self._set(True, "entries", PLUGIN, "hooks", "allowConversationAccess")
        paths = self._get(list, "load", "paths")
        if str(self.plugin_dir) not in paths:
            self._set([*paths, str(self.plugin_dir)], "load", "paths")
        # Starting an allow list would shut out every other plugin.
        if (allowed := self._get(list, "allow")) and PLUGIN not in allowed:
            allowed.append(PLUGIN)
        shutil.copytree(
            bundled("integrations", "openclaw"),
            self.plugin_dir,
            copy_function=shutil.copyfile,
            dirs_exist_ok=True,
        )

    def enable(self) -> None:
        # Cortex's tools have the same names.
        rivals = [name for name in CORTEX_PLUGINS if self._is_on(name)]
        if self.slot != PLUGIN:
            write_private(self._record_file, json.dumps({"slot": self.slot, "plugins": rivals}).encode())
        for name in rivals:
            self._set(False, "entries", name, "enabled")
        self._set(True, "entries", PLUGIN, "enabled")
        self._set(PLUGIN, "slots", "memory")

    def disable(self) -> None:
        if self.entry:
            self.entry["enabled"] = False
        if self.slot != PLUGIN:
            return
        replaced = _read(self._record_file) if self._record_file.is_file() else {}
        entries = self._get(dict, "entries")
        for name in CORTEX_PLUGINS:
            if name in replaced.get("plugins", []) and name in entries:
                self._set(True, "entries", name, "enabled")
        earlier = replaced.get("slot")
        # A slot that names a removed plugin would stop OpenClaw from starting.
        if earlier and (earlier in entries or earlier not in CORTEX_PLUGINS):
            self._set(earlier, "slots", "memory")
        else:
            del self._plugins["slots"]["memory"]

    def uninstall(self) -> None:
        self.disable()
        self._get(dict, "entries").pop(PLUGIN, None)
        if str(self.plugin_dir) in (paths := self._get(list, "load", "paths")):
            paths.remove(str(self.plugin_dir))
        # An empty allow list would let every plugin in.
        if PLUGIN in (allowed := self._get(list, "allow")) and len(allowed) > 1:
            allowed.remove(PLUGIN)

    def remove_files(self) -> None:
        if self.plugin_dir.is_dir():
            shutil.rmtree(self.plugin_dir)
        self._record_file.unlink(missing_ok=True)

    def save(self) -> list[Path]:
        """Returns the backups."""
        if self._plugins:
            self._config.setdefault("plugins", self._plugins)
        backups = [
            rewrite(path, json.dumps(document, ensure_ascii=False, indent=2) + "\n")
            for path, document in self._documents.items()
            if document != self._as_read[path]
        ]
        return [backup for backup in backups if backup]

    def _is_on(self, name: str) -> bool:
        return (
            name in self._get(dict, "entries")
            and self._get(dict, "entries", name).get("enabled") is not False
        )

    def _get(self, kind: type[_Kind], *path: str) -> _Kind:
        value = self._get(dict, *path[:-1]).get(path[-1]) if path else self._plugins
        if value is None:
            return kind()
        if not isinstance(value, kind):
            expected = {"dict": "an object", "list": "a list", "str": "a string"}[kind.__name__]
            raise InvalidRequest(f"{self.file}: plugins.{'.'.join(path)} must be {expected}.")
        return value

    def _set(self, value: object, *path: str) -> None:
        parent = self._get(dict, *path[:-1])
        parent[path[-1]] = value
        if len(path) > 1:
            self._set(parent, *path[:-1])


def _read(path: Path) -> dict[str, Any]:
    try:
        # JSON5's reader leaves an escaped emoji in two halves.
        document = json.loads(json.dumps(json5.loads(read_text(path))))
    except (ValueError, RecursionError) as error:
        raise InvalidRequest(f"{path} is not JSON5: {str(error).replace('<string>:', 'line ')}") from None
    if not isinstance(document, dict):
        raise InvalidRequest(f"{path} must hold an object.")
    return document
