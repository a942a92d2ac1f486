"""Children seen from outside, under an app that is a process of its own."""

import contextlib
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from semdec_tui.providers.embedded import find
from tests.providers.embedded import tiny

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")

APP = """
import asyncio, os, signal
from semdec_tui.providers.embedded import Servers, download, find
from semdec_tui.providers.embedded.child import Child

async def main():
    signal.signal(signal.SIGINT, lambda *_: None)
    servers = Servers()
    {}
    print("up", flush=True)
    while await asyncio.to_thread(input):
        print(await servers.death(find("local/tiny.gguf")), flush=True)

asyncio.run(main())
"""
SERVING = 'await servers.warm(find("local/tiny.gguf"))'


@pytest.fixture
def app(tmp_path):
    (tmp_path / "tiny.gguf").write_bytes(tiny.gguf_bytes())
    started = []

    def start(step):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [sys.executable, "-c", APP.format(step)]
        process = subprocess.Popen(command, text=True, start_new_session=True, **pipes)
        started.append(psutil.Process(process.pid))
        assert process.stdout.readline() == "up\n"
        started.extend(tiny.children(process.pid))
        return process, started[1]

    yield start
    for process in started:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


def ends(child):
    with contextlib.suppress(psutil.NoSuchProcess):
        for _ in range(3000):
            if child.status() == psutil.STATUS_ZOMBIE:
                break
            time.sleep(0.01)
        else:
            return False
    return True


def test_a_server_sits_out_ctrl_c_and_ends_with_a_killed_app(app):
    process, server = app(SERVING)
    os.killpg(process.pid, signal.SIGINT)
    print("dead?", file=process.stdin, flush=True)
    assert process.stdout.readline() == "None\n"
    process.kill()
    assert ends(server)
    assert process.communicate() == ("", "")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it ends once the load returns")
def test_a_server_that_is_stuck_loading_ends_with_a_killed_app(app, tmp_path):
    os.mkfifo("stuck.gguf")
    job = {"path": "stuck.gguf", "alias": "a", "key": "k", "slots": 1, "context": 256, "threads": 1}
    job["folder"] = str(tmp_path)
    process, server = app(f'child = await Child.start("serve", {job}, os.environ)')
    with (tmp_path / "stuck.gguf").open("wb"):  # returns once llama.cpp has opened it
        process.kill()
        assert ends(server)


def test_a_download_ends_with_a_killed_app(app, hub):
    hub.repos["owner/repo"] = {"q.gguf": b"GGUF" * 500_000}
    hub.flowing.clear()
    process, fetcher = app(
        "begun = asyncio.Event(); "
        'job = download(find("local/owner/repo"), lambda at: at.done and begun.set()); '
        "task = asyncio.create_task(job); await begun.wait()"
    )
    process.kill()
    assert ends(fetcher)
    assert not find("local/owner/repo").ready
