"""The log, as text or as JSON Lines. It holds no keys and no users' text.

Our own messages are written that way. An exception's message and another library's may quote anything,
so of those only the kind and the place are kept.
"""

import json
import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Literal

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

LogFormat = Literal["text", "json"]


def start_logging(style: LogFormat, level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(style))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    logging.getLogger("notegrove").setLevel(level.upper())


class Formatter(logging.Formatter):
    def __init__(self, style: LogFormat) -> None:
        super().__init__()
        self._as_json = style == "json"

    def format(self, record: logging.LogRecord) -> str:
        moment = datetime.fromtimestamp(record.created, UTC)
        fields = dict(getattr(record, "fields", {}))
        if current := request_id.get():
            fields["request_id"] = current
        trace = _trace(record.exc_info[1]) if record.exc_info else ""
        if self._as_json:
            head = {
                "time": moment.isoformat(),
                "level": record.levelname.lower(),
                "message": _message(record),
            }
            return json.dumps(head | fields | ({"exception": trace} if trace else {}))
        words = [f"{moment.astimezone():%H:%M:%S}", _message(record)]
        return " ".join(words + [f"{name}={value}" for name, value in fields.items()]) + (
            trace and f"\n{trace}"
        )


def _message(record: logging.LogRecord) -> str:
    if record.name.startswith("notegrove"):
        return record.getMessage()
    # Uvicorn keeps what varies out of its templates.
    said = str(record.msg).strip() if record.name.startswith("uvicorn") else f"a {record.levelname.lower()}"
    return f"{record.name}: {said} ({record.filename}:{record.lineno})"


def _trace(error: BaseException | None, room: int = 5) -> str:
    if error is None or not room:
        return ""
    kind = type(error)
    code = getattr(error, "code", None) if kind.__module__.startswith(("neo4j", "notegrove")) else None
    frames = "".join(traceback.format_tb(error.__traceback__))
    own = f"{frames}{kind.__module__}.{kind.__qualname__} {code or ''}".rstrip()
    inner = (
        error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__ or error.__context__
    )
    return f"{own}\nCaused by:\n{cause}" if (cause := _trace(inner, room - 1)) else own
