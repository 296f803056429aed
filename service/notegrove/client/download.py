"""An export on its way into a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import httpx
from pydantic import ValidationError

from notegrove.client import wire
from notegrove.contract.backup import ExportEnd
from notegrove.contract.errors import Unavailable

_TAIL_BYTES = 1000


class Download:
    path = "/v1/export"

    def __init__(self, url: str, namespace: str, all_namespaces: bool, file: BinaryIO) -> None:
        self.params = {"all": "true"} if all_namespaces else {"namespace": namespace}
        self._url = url
        self._file = file
        self._tail = b""

    @contextmanager
    def translating_failures(self) -> Iterator[None]:
        try:
            yield
        except httpx.HTTPStatusError as error:
            raise wire.failure_of(error.response, self._url) from None
        except httpx.RequestError as error:
            raise wire.unreachable(error, self._url) from error

    def write(self, chunk: bytes) -> None:
        self._file.write(chunk)
        self._tail = (self._tail + chunk[-_TAIL_BYTES:])[-_TAIL_BYTES:]

    def records(self) -> int:
        """The status was sent before the first line, so only the last line says that all went well."""
        try:
            return ExportEnd.model_validate_json(self._tail.rstrip().rpartition(b"\n")[2]).records
        except ValidationError:
            raise Unavailable(f"The export from {self._url} broke off. Try again.") from None
