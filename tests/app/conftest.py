import time
from contextlib import asynccontextmanager

import anyio
import pytest

from semdec_tui import cli
from semdec_tui.tui.app import SemdecApp


class User:
    """Presses keys and reads the screen."""

    def __init__(self, pilot):
        self.pilot, self.app, self.desk = pilot, pilot.app, pilot.app.desk
        self.press = pilot.press

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def verdicts(self):
        return [trial.verdict for trial in self.desk.file.session.trials]

    async def type(self, text):
        await self.press(*text)

    async def until(self, test):
        deadline = time.monotonic() + 30
        while not test():
            assert time.monotonic() < deadline, self.screen
            await anyio.sleep(0.02)

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.screen for text in texts))

    async def is_told(self, text):
        await self.until(lambda: any(text in note.message for note in self.app._notifications))

    async def finishes(self, trials):
        await self.until(lambda: len(self.verdicts) == trials and not self.desk.running)

    async def click_on(self, text):
        await self.sees(text)
        row, line = next(pair for pair in enumerate(self.screen.split("\n")) if text in pair[1])
        await self.pilot.click(offset=(line.index(text), row))


@pytest.fixture
def launch(monkeypatch):
    """The app as these arguments start it."""
    apps = []
    monkeypatch.setattr(SemdecApp, "run", lambda app: apps.append(app))

    @asynccontextmanager
    async def start(*args, size=(120, 36)):
        assert cli.main([str(arg) for arg in args]) == 0
        app = apps.pop()
        try:
            async with app.run_test(size=size) as pilot:
                await pilot.pause()
                yield User(pilot)
        finally:
            for file in app.workspace.changed_files:
                file.close()

    return start
