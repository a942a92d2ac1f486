"""The system's own Firefox and WebKit, which Playwright cannot drive. Both speak WebDriver."""

import contextlib
import json
import os
import socket
import subprocess
import time

import httpx2

KEYS = {"Enter": "\ue007", "Escape": "\ue00c", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}
_QUIET_FIREFOX = {
    "marionette.port": 0,  # any that is free
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
}
_PATHS = {
    "Navigate": "url",
    "ExecuteScript": "execute/sync",
    "PerformActions": "actions",
    "SetWindowRect": "window/rect",
}


class Browser:
    """`send` takes the name of a WebDriver command, and its parameters."""

    def __init__(self, send):
        self.send = send

    def open(self, url):
        self.send("Navigate", {"url": url})

    def value(self, expression):
        return self.send("ExecuteScript", {"script": f"return {expression}", "args": []})

    def wait_for(self, expression):
        return _soon(lambda: self.value(expression), expression)

    def press(self, key):
        actions = [{"type": each, "value": KEYS.get(key, key)} for each in ("keyDown", "keyUp")]
        self.send("PerformActions", {"actions": [{"type": "key", "id": "k", "actions": actions}]})


@contextlib.contextmanager
def firefox(program, folder):
    """Through Marionette, the form of WebDriver that is built into Firefox."""
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in _QUIET_FIREFOX.items())
    (folder / "user.js").write_text("\n".join(lines))
    port_file = folder / "MarionetteActivePort"
    with _running([program, "--headless", "--marionette", "--no-remote", "--profile", folder]):
        port = _soon(lambda: port_file.exists() and port_file.read_text(), "Firefox to start")
        with socket.create_connection(("127.0.0.1", int(port)), timeout=60) as connection:
            replies = connection.makefile("rb")

            def receive():
                length = b"".join(iter(lambda: replies.read(1) or b":", b":"))
                return json.loads(replies.read(int(length)))

            def send(command, parameters):
                message = json.dumps([0, 1, f"WebDriver:{command}", parameters])
                connection.sendall(f"{len(message)}:{message}".encode())
                _, _, error, result = receive()
                assert not error, error
                return result and result.get("value")

            receive()  # its greeting
            send("NewSession", {})
            yield Browser(send)


@contextlib.contextmanager
def webkit(driver, xvfb):
    """WebKitGTK has no headless mode, so it gets a screen that nobody sees."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with (
        _running([xvfb, "-displayfd", "1", "-nolisten", "tcp"]) as screen,
        _running([driver, f"--port={port}"], DISPLAY=f":{int(screen.stdout.readline())}"),
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client,
    ):

        def post(path, parameters):
            response = client.post(path, json=parameters)
            assert response.is_success, response.text
            return response.json()["value"]

        def is_listening():
            with contextlib.suppress(httpx2.ConnectError):
                return client.get("/status").is_success

        _soon(is_listening, "WebKit's driver to start")
        session = "/session/" + post("/session", {"capabilities": {}})["sessionId"]
        try:
            yield Browser(lambda command, given: post(f"{session}/{_PATHS[command]}", given))
        finally:
            client.delete(session)


@contextlib.contextmanager
def _running(command, **variables):
    own = {"NO_AT_BRIDGE": "1", "WEBKIT_DISABLE_COMPOSITING_MODE": "1", "GDK_BACKEND": "x11"}
    with subprocess.Popen(
        command, env=os.environ | own | variables, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def _soon(found, what):
    deadline = time.monotonic() + 60
    while not (value := found()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return value
