"""A file as the request that uploads it."""

import json
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import httpx

from notegrove.client.exchange import Step
from notegrove.contract import limits
from notegrove.contract.errors import InvalidRequest, TooLarge
from notegrove.contract.sources import Given

Uploadable = str | PathLike[str] | bytes | BinaryIO


def upload_step(namespace: str, file: Uploadable, name: str | None, given: Given) -> Step:
    try:
        with ExitStack() as stack:
            opened = stack.enter_context(Path(file).open("rb")) if isinstance(file, str | PathLike) else file
            data = opened if isinstance(opened, bytes) else opened.read(limits.BODY_BYTES + 1)
    except OSError as error:
        raise InvalidRequest(f"cannot read {file!s:.200}: {error.strerror}") from error
    own = getattr(opened, "name", None)
    if not (name := name or (Path(own).name if isinstance(own, str) else None)):
        raise InvalidRequest("name: the file has none of its own, so give one")
    if len(data) > limits.BODY_BYTES:
        raise TooLarge(f"{name} is over {limits.BODY_BYTES // 2**20} MB; use `notegrove import`")
    fields = given.model_dump(mode="json", exclude_none=True) | {"metadata": json.dumps(given.metadata)}
    form = httpx.Request("POST", "/", data=fields | {"namespace": namespace}, files={"file": (name, data)})
    return Step(
        "POST", "/v1/documents", body=form.read(), headers={"Content-Type": form.headers["Content-Type"]}
    )
