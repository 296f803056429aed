"""An HTTP server that stands in for a hosted model."""

import functools
import json
import threading
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from notegrove.language.text import terms


@dataclass
class Reply:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def error(status, message="no", **headers):
    return Reply(
        {"error": {"message": message}}, status, {k.replace("_", "-"): v for k, v in headers.items()}
    )


# As providers answer an empty account, a dead key or a late failure, each with words of its reason.
OUTAGES = [
    (error(402, "Insufficient Balance"), "Insufficient Balance"),
    (error(400, "Your credit balance is too low"), "credit balance"),
    (Reply([{"error": {"message": "API key not valid"}}], 400), "API key not valid"),
    (Reply({"error": {"message": "Over your quota", "code": "insufficient_quota"}}, 429), "Over your quota"),
    (Reply({"error": {"code": 502, "message": "Upstream died"}}), "Upstream died"),
]


@functools.cache
def _direction(seed, dimensions):
    return np.random.default_rng(seed).normal(size=dimensions)


def embeddings(request, dimensions=384):
    """Texts that share words get near vectors."""

    def vector(text):
        seeds = [zlib.crc32(term.encode()) for term in terms(text) or [text]]
        return sum(_direction(seed, dimensions) for seed in seeds).round(4).tolist()

    return Reply(
        {"data": [{"index": at, "embedding": vector(text)} for at, text in enumerate(request["input"])]}
    )


def says(content, finish_reason="stop"):
    """A chat completion that cost 100 and 10 tokens. A dict is sent as JSON text."""
    text = json.dumps(content, ensure_ascii=False) if isinstance(content, dict) else content
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return Reply({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}})


class ScriptedEndpoint:
    """`script` turns a request's JSON into a Reply. `requests` keeps what was sent."""

    def __init__(self, script=embeddings):
        self.script = script
        self.requests = []
        self.headers = []
        endpoint = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                endpoint.requests.append(request)
                endpoint.headers.append(self.headers)
                reply = endpoint.script(request)
                body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
                with suppress(ConnectionError):  # the caller may have given up
                    self.send_response(reply.status)
                    for name, value in {"Content-Type": "application/json", **reply.headers}.items():
                        self.send_header(name, value)
                    self.send_header("Content-Length", str(len(body)))
                    self.end_headers()
                    self.wfile.write(body)

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()
