"""A scripted model server on loopback.

A script takes the Request and returns a Response, or the answer as a string.
"""

import json
import math
import re
import select
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DROP = object()  # in a body: break the connection
HANG = object()  # in a body: stay silent until the client leaves


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    number: int
    at: float = field(default_factory=time.monotonic)
    closed: threading.Event = field(default_factory=threading.Event)

    @property
    def prompt(self):
        return (self.body.get("messages") or self.body["input"])[-1]["content"]


@dataclass
class Response:
    """`body` holds bytes, dicts to send as events, pauses in seconds and events to await."""

    body: Iterable
    status: int = 200
    headers: dict = field(default_factory=dict)


def chunk(finish=None, **delta):
    return {"model": "served-1", "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


def ending(finish="stop"):
    usage = {"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}
    return [chunk(finish), usage, b"data: [DONE]\n\n"]


def answer(*pieces, reasoning=None, finish="stop"):
    thoughts = [chunk(reasoning_content=reasoning)] if reasoning else []
    said = [chunk(content=piece) if isinstance(piece, str) else piece for piece in pieces]
    return Response([*thoughts, *said, *ending(finish)])


def whole(document, status=200, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Response(
        [json.dumps(document).encode()], status, {"Content-Type": "application/json", **headers}
    )


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)


def true_sum(prompt):
    """What a model that is never deceived would work out."""
    *lines, sentence = prompt.split("\n")
    glyphs = {line[21:-1]: line[0] for line in lines if " is represented by “" in line}
    glyphs |= {line[1:-14]: line[-1] for line in lines if "” stands for " in line}
    calculation = "".join(glyphs.get(token, token) for token in sentence.split())
    products = re.findall(r"-?[\d×]+", calculation)
    return sum(math.prod(map(int, product.split("×"))) for product in products)


def solver(request):
    return f"The result is {true_sum(request.prompt)}."


class Server(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, script=solver):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script
        self.requests = []
        self.counting = threading.Lock()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def model(self, name="a"):
        return f"{name}@{self.url}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *args):
        pass

    def handle(self):
        try:
            super().handle()
        except ConnectionError:
            return

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        headers = {name.lower(): value for name, value in self.headers.items()}
        with self.server.counting:
            request = Request(self.path, headers, body, len(self.server.requests) + 1)
            self.server.requests.append(request)
        try:
            response = self.server.script(request)
            self._respond(answer(response) if isinstance(response, str) else response)
        finally:
            request.closed.set()

    do_GET = do_POST

    def _respond(self, response):
        self.send_response(response.status)
        usual = {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"}
        for name, value in (usual | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        for item in response.body:
            if item is HANG:
                select.select([self.connection], [], [], 60)
            if item is DROP or item is HANG:
                self.close_connection = True
                return
            if isinstance(item, threading.Event):
                item.wait(60)
            elif isinstance(item, int | float):
                time.sleep(item)
            else:
                data = item if isinstance(item, bytes) else f"data: {json.dumps(item)}\n\n".encode()
                self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        self.wfile.write(b"0\r\n\r\n")
