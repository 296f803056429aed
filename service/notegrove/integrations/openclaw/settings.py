"""What OpenClaw adds to notegrove's own configuration file: its folder, and the settings of Cortex."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx
import yaml
from pydantic import ValidationError

from notegrove.client import wire
from notegrove.config import cortex
from notegrove.config.settings import (
    Settings,
    default_config_file,
    load_settings,
    read_config_file,
    setting_name,
)
from notegrove.contract.base import describe_problems
from notegrove.contract.curation import NamespacePage
from notegrove.contract.errors import InvalidRequest
from notegrove.formats.decoding import read_text
from notegrove.integrations.files import rewrite
from notegrove.local.login import neo4j_home

PROBE_SECONDS = 10


class OwnSettings:
    """Changes are made in memory, and `save` writes them."""

    def __init__(self, file: Path | None) -> None:
        self.file = file or default_config_file()
        self.current = load_settings(self.file if self.file.exists() else Path(os.devnull))
        self._written = read_config_file(self.file) if self.file.exists() else {}
        self._changes: dict[str, Any] = {}

    @property
    def url(self) -> str:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.current.host, self.current.host)
        return f"http://{f'[{host}]' if ':' in host else host}:{self.current.port}"

    def syncs(self, folder: Path) -> bool:
        return folder in [each.resolve() for each in self.current.sync_folders]

    def set_sync(self, folder: Path, wanted: bool) -> None:
        if self.syncs(folder) != wanted:
            others = [str(each) for each in self.current.sync_folders if each.resolve() != folder]
            self._changes["sync_folders"] = [*others, str(folder)] if wanted else others

    def carry(self, block: dict[str, Any], variables: Mapping[str, str], url: str) -> list[str]:
        """Takes what it can, never over a setting that is already made. Returns what to tell the user."""
        remarks, carried, unused = [], [], []
        for key, value in block.items():
            try:
                found = cortex.translate({key: value}, variables)
                unused += found.tuning + found.unknown
                if found.settings:
                    self._check(key, found.settings, url)
                    self._changes |= found.settings
                    carried.append(key)
            except InvalidRequest as error:
                remarks.append(f"Cortex's {key} was not carried over: {error}.")
        if carried:
            remarks.append(f"Carried over from Cortex: {', '.join(carried)}.")
        if unused:
            remarks.append(f"These have no counterpart in notegrove: {', '.join(unused)}.")
        return remarks

    def save(self) -> bool:
        if not self._changes:
            return False
        kept = {key: value for key, value in self._written.items() if setting_name(key) not in self._changes}
        wanted = kept | self._changes
        text = _yaml(wanted)
        if self.file.exists() and kept == self._written:
            # Adding to the end keeps the comments.
            longer = f"{read_text(self.file).rstrip()}\n{_yaml(self._changes)}"
            with suppress(yaml.YAMLError):
                text = longer if yaml.safe_load(longer) == wanted else text
        if self.file.exists() and not self.file.is_file():
            raise InvalidRequest(f"{self.file} is not a file. Pass --config.")
        rewrite(self.file, text)
        return True

    def _check(self, key: str, settings: dict[str, Any], url: str) -> None:
        names = set(settings)
        if key in cortex.MODELS:
            # Half of one endpoint's settings and half of another's would send a key to the wrong place.
            endpoint = {f"{key}_{part}" for part in ("model", "base_url", "api_key")}
            if not endpoint <= names:
                raise InvalidRequest("Cortex did not use it either, without a model, a baseURL and an apiKey")
        if not names.isdisjoint(self.current.model_fields_set):
            raise InvalidRequest("notegrove already has its own")
        try:
            Settings(**settings)
        except ValidationError as error:
            raise InvalidRequest(describe_problems(error.errors())) from None
        if key == "embedding" and self._may_hold_notes(url):
            raise InvalidRequest("the store may hold notes, and so it keeps its embedder")

    def _may_hold_notes(self, url: str) -> bool:
        try:
            with httpx.Client(**wire.http_options(url, self.current.api_key, PROBE_SECONDS)) as http:
                reply = http.get("/v1/namespaces", params={"limit": 1000})
            page = NamespacePage.model_validate_json(reply.content)
        except httpx.ConnectError:
            return bool(self.current.neo4j_uri) or neo4j_home(self.current.data_dir).exists()
        except (httpx.RequestError, ValidationError):
            return True
        return bool(page.next_cursor) or any(namespace.notes for namespace in page.namespaces)


def _yaml(values: dict[str, Any]) -> str:
    return yaml.safe_dump(values, allow_unicode=True, sort_keys=False)
