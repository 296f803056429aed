"""The settings of one host's hooks, and the only code of theirs that uses the network."""

import json
import os
from dataclasses import asdict, dataclass, replace
from http.client import HTTPException
from pathlib import Path
from typing import Any, Self
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

from notegrove.contract.addresses import may_use_proxy
from notegrove.contract.characters import mended

SETTINGS_FILE = "settings.json"


class Failure(Exception):
    def __init__(self, message: str, status: int = 0) -> None:
        """`status` is 0 when notegrove itself gave no answer."""
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Connection:
    folder: Path
    host: str
    url: str
    namespace: str
    """The person's."""
    api_key: str = ""
    config_file: str | None = None
    """For a service that the hooks start."""
    recall_seconds: float = 3.0
    recall_max_tokens: int = 900

    @classmethod
    def saved(cls, folder: Path) -> Self:
        return cls(folder, **json.loads((folder / SETTINGS_FILE).read_bytes()))

    @classmethod
    def load(cls, folder: Path) -> Self:
        """The environment wins, as it does for every command."""
        saved = cls.saved(folder)
        url = (os.environ.get("NOTEGROVE_URL") or saved.url).rstrip("/")
        own_key = saved.api_key if url == saved.url else ""
        return replace(saved, url=url, api_key=os.environ.get("NOTEGROVE_API_KEY") or own_key)

    def as_json(self) -> str:
        return json.dumps({name: value for name, value in asdict(self).items() if name != "folder"}, indent=2)

    def post(self, path: str, body: dict[str, Any], seconds: float, expected: str) -> dict[str, Any]:
        """`expected` is a field that tells notegrove's reply from that of another program on its port."""
        headers = {"Content-Type": "application/json"}
        headers |= {"Authorization": f"Bearer {self.api_key}"} if self.api_key else {}
        sent = mended(json.dumps(body, ensure_ascii=False)).encode()
        # With no handler for redirects, which would carry the key elsewhere.
        opener = OpenerDirector()
        opener.add_handler(ProxyHandler(None if may_use_proxy(self.url) else {}))
        opener.add_handler(HTTPSHandler() if self.url.lower().startswith("https") else HTTPHandler())
        try:
            with opener.open(Request(self.url + path, sent, headers), timeout=seconds) as response:
                reply = json.loads(response.read())
            if "error" in reply:
                raise Failure(f"{self.url} answered: {reply['error']['message']}", response.status)
            reply[expected]
        except (OSError, HTTPException) as error:
            raise Failure(f"{self.url} does not answer") from error
        except (ValueError, LookupError, TypeError) as error:
            raise Failure(f"{self.url} does not answer as notegrove does") from error
        return dict(reply)
