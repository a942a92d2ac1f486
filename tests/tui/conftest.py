import gc
import os
import queue
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import anyio
import pytest
from textual import events
from textual.keys import _character_to_key

from semdec_tui.cli import main
from semdec_tui.tui.app import SemdecApp
from semdec_tui.tui.screens.rounds import PanesScreen
from tests.server import HANG, Response, answer, chunk, solver


class User:
    """Presses keys and reads the screen."""

    def __init__(self, pilot):
        self.pilot, self.app, self.live = pilot, pilot.app, pilot.app.live

    async def press(self, *keys):
        """The pilot's own waits for the whole process to idle, twice for every key."""
        for key in keys:
            character = key if len(key) == 1 else {"space": " ", "slash": "/"}.get(key)
            name = _character_to_key(key) if len(key) == 1 else key
            self.app.post_message(events.Key(name, character))
            await anyio.sleep(0.005)
            await self.pilot.pause(0)

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.pilot.pause()

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def verdicts(self):
        return [trial.verdict for trial in self.live.file.session.trials]

    async def type(self, text):
        await self.press(*text)

    async def until(self, test):
        deadline = time.monotonic() + float(os.environ.get("PATIENCE", 30))
        while not test():
            assert time.monotonic() < deadline, self.screen
            await anyio.sleep(0.02)

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.screen for text in texts))
        await self.pilot.pause(0)  # new text can show before the layout that goes with it

    async def is_told(self, text):
        await self.until(lambda: any(text in note.message for note in self.app._notifications))

    async def finishes(self, trials):
        await self.until(lambda: len(self.verdicts) == trials and not self.live.running)
        if isinstance(self.app.screen, PanesScreen):
            self.app.screen.show()  # which its timer would do only a tenth of a second later
        await self.pilot.pause(0)

    async def click_on(self, text):
        await self.sees(text)
        row, line = next(pair for pair in enumerate(self.screen.split("\n")) if text in pair[1])
        await self.pilot.click(offset=(line.index(text), row))


@pytest.fixture
def launch(monkeypatch):
    """The app as these arguments start it."""

    @asynccontextmanager
    async def start(*args, size=(120, 36)):
        # The command waits in a thread, so that its last words and its saving come after the app.
        apps, ended = queue.Queue(), threading.Event()
        monkeypatch.setattr(SemdecApp, "run", lambda app: (apps.put(app), ended.wait()))
        with ThreadPoolExecutor() as pool:
            command = pool.submit(main, [str(arg) for arg in args])
            command.add_done_callback(lambda _: apps.put(None))
            try:
                app = apps.get(timeout=60)
                assert app, command.result()
                async with app.run_test(size=size) as pilot:
                    await pilot.pause()
                    yield User(pilot)
            finally:
                ended.set()
                gc.enable()
            command.result()

    return start


@pytest.fixture
def models(server):
    """Flags for scripted models: `fooled` says Paris, `stalls` hangs, and any other is right."""

    def script(request):
        if request.body["model"] == "fooled":
            return answer("Paris", reasoning="The sum is 40896, but they ask for a city.")
        if request.body["model"] == "stalls":
            return Response([chunk(content="Let me see"), HANG])
        return solver(request)

    server.script = script
    return lambda *names: [flag for name in names for flag in ("--model", server.model(name))]


@pytest.fixture
def recording(cli, models, tmp_path):
    """Level 4b, twice over, on a model that is right and one that is fooled."""
    path = tmp_path / "saved" / "talk.toml"
    cli("run", "--level", "4b", "--repeats", 2, *models("right", "fooled"), "--out", path)
    return path
