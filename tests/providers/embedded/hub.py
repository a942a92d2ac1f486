"""A loopback stand-in for Hugging Face. Import the `hub` fixture, then fill `hub.repos`."""

import contextlib
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest

COMMIT = "0" * 40


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos = {}  # "OWNER/REPO" to {file name: bytes}; any other repository is a 404
        self.statuses = {}  # "OWNER/REPO" or a file name to the error status that it gets
        self.requests = []  # (method, path)
        self.flowing = threading.Event()  # clear it to hold every file at its half
        self.flowing.set()
        self.drops = 0  # how many transfers break off at their half
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def fetched(self):
        """The names of the files that were asked for, in order."""
        gets = [path for method, path in self.requests if method == "GET" and "/resolve/" in path]
        return [path.split("/", 5)[5] for path in gets]

    def close(self):
        self.flowing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, unquote(urlsplit(self.path).path)
        hub.requests.append((self.command, path))
        repo, _, rest = path.removeprefix("/api/models")[1:].partition("/resolve/")
        name, files = rest.partition("/")[2], hub.repos.get(repo)
        status = hub.statuses.get(repo) or hub.statuses.get(name)
        if status or files is None or (name and name not in files):
            self._head(status or 404, b"")
        elif name:
            self._file(files[name])
        else:
            siblings = [{"rfilename": file} for file in files]
            body = json.dumps({"id": repo, "sha": COMMIT, "siblings": siblings}).encode()
            self._head(200, body)
            self.wfile.write(body)

    do_HEAD = do_GET

    def _file(self, body):
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        body = body[start:]
        self._head(206 if start else 200, body)
        if self.command == "HEAD":
            return
        with contextlib.suppress(ConnectionError):
            self.wfile.write(body[: len(body) // 2])
            if self.server.drops:
                self.server.drops -= 1
                return
            self.server.flowing.wait()
            self.wfile.write(body[len(body) // 2 :])

    def _head(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """Downloads, in this process and in those that it starts, go to this hub and carry no token."""
    server = Hub()
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf-home"))
    monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    yield server
    server.close()
