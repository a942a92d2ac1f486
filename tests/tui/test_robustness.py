"""Keys that come faster than the screens, signals, pastes and files that vanish."""

import os
import pty
import random
import re
import select
import shutil
import signal
import time

import anyio
import pytest
from textual import events
from textual.widgets._toast import ToastRack

import semdec_tui
from semdec_tui.runs import lineup
from semdec_tui.store.sessions.decode import read_session
from semdec_tui.tui.screens.rounds import RoundsScreen

pytestmark = pytest.mark.anyio

OPENERS = [*(f"f{n}" for n in range(1, 9)), *(f"ctrl+{key}" for key in "plnoysga")]
KEYS = [*["enter", "escape"] * 5, "tab", "down", "pagedown", "pageup", "space", "ctrl+r", *"1nstg"]


def burst(app, keys):
    """All at once, as a terminal delivers them."""
    for key in keys:
        app.post_message(events.Key(key, key if len(key) == 1 else None))


async def refuse_downloads(self, routes, may_swap):
    return None if lineup.to_download(routes) else routes


async def test_two_enters_in_the_palette_close_it_once(launch, models):
    async with launch("--level", "4b", *models("a")) as user:
        await user.press("ctrl+p", *"dark or a light")
        await user.sees("A dark or a light theme")
        burst(user.app, ["enter"] * 3)
        await user.until(lambda: user.app.theme == "semdec-light")
        await user.press("ctrl+r")
        await user.finishes(1)
        assert user.app.theme == "semdec-light"


async def test_the_palette_opens_again_before_it_has_closed(launch, models):
    async with launch(*models("a")) as user:
        for keys in (["ctrl+p"] * 2, ["escape", "ctrl+p"], ["f1", "ctrl+p"], ["escape"]) * 3:
            burst(user.app, keys)
            await anyio.sleep(0.02)
        await user.until(lambda: burst(user.app, ["escape"]) or len(user.app.screen_stack) == 2)
        await user.pilot.pause()
        await user.press("ctrl+p")
        await user.sees("Search for commands")
        user.app.screen.dismiss()
        user.app.action_command_palette()
        await user.press(*"exact prompt")
        await user.sees("Show the exact prompt")


@pytest.mark.parametrize("seed", range(int(os.environ.get("BURST_SEEDS", 2))))
async def test_bursts_of_keys_and_clicks_break_no_screen(
    launch, models, recording, monkeypatch, tmp_path, seed
):
    monkeypatch.setenv("HOME", str(tmp_path))
    # Enter in the palette could quit, and in the list of models it could start a download.
    monkeypatch.setattr("semdec_tui.tui.app.SemdecApp.action_quit", lambda _: None)
    monkeypatch.setattr("semdec_tui.tui.readiness.Readiness.downloaded", refuse_downloads)
    monkeypatch.setattr("semdec_tui.paths.shipped_recordings", list)
    rng, start = random.Random(seed), ("replay", recording) if seed % 2 else ("--length", 8)
    async with launch(*start, *models("a", "fooled"), size=(80, 24)) as user:
        for opener in rng.sample(OPENERS, len(OPENERS)):
            burst(user.app, [opener] * rng.randint(1, 2))
            await anyio.sleep(rng.choice([0, 0.3]))
            x, y = rng.randrange(80), rng.randrange(23)
            for kind in (events.MouseDown, events.MouseUp) * rng.randint(0, 2):
                user.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False, x, y))
            burst(user.app, [k for key in rng.sample(KEYS, 3) for k in [key] * rng.randint(1, 3)])
            await anyio.sleep(0.1)
            assert isinstance(user.app.screen_stack[1], RoundsScreen)
        user.live.stop()
        await user.until(lambda: burst(user.app, ["escape"]) or len(user.app.screen_stack) == 2)
        await user.press("f1")
        await user.sees("A table renames")


async def test_a_paste_of_two_lines_keeps_both(launch, models):
    async with launch(*models("a")) as user:
        await user.press("ctrl+n")
        user.app.post_message(events.Paste("tell me a joke\r\nabout cats\n"))
        await user.sees("tell me a joke about cats")


async def test_a_seed_varies_from_run_to_run(launch, models, server):
    async with launch(*models("a"), "--param", "seed=1") as user:
        for trials in (1, 2):
            await user.press("ctrl+r")
            await user.finishes(trials)
    assert len({request.body["seed"] for request in server.requests}) == 2


async def test_a_folder_that_is_removed_before_exit_comes_back(launch, models, capfd):
    async with launch(*models("a"), "--sessions-dir", "out") as user:
        await user.press("ctrl+r")
        await user.finishes(1)
        shutil.rmtree("out")
    assert f"Session saved to {user.live.file.path}" in capfd.readouterr().err
    assert len(read_session(user.live.file.path).trials) == 1


async def test_a_click_on_a_notice_that_has_just_gone_does_nothing(launch, models):
    async with launch(*models("a")) as user:
        user.app._disable_notifications = False
        await user.app.screen.mount(ToastRack())
        user.app.notify("A notice.")
        await user.sees("A notice.")
        toast = user.app.screen.query_one("Toast")
        x, y = toast.content_region.offset
        with user.app.batch_update():  # the screen still has it in its old place
            await toast.parent.remove()
            user.app.screen._forward_event(
                events.MouseDown(None, x, y, 0, 0, 1, False, False, False, x, y)
            )
        await user.until(lambda: "A notice." not in user.screen)


def read_until(terminal, text):
    seen, deadline = b"", time.monotonic() + 60
    while text not in seen:
        assert time.monotonic() < deadline, seen[-500:]
        assert select.select([terminal], [], [], 30)[0], seen[-500:]
        seen += os.read(terminal, 65536)
    return seen


def test_the_terminal_keeps_its_plain_keys_and_sigterm_gives_it_back(spawn, models):
    ours, theirs = pty.openpty()
    process = spawn(*models("a"), stdin=theirs, stdout=theirs, stderr=theirs)
    # Under kitty's keyboard protocol, input methods and other layouts would not work.
    assert not re.search(rb"\x1b\[>\d+u", read_until(ours, b"LIVE"))
    process.send_signal(signal.SIGTERM)
    assert b"\x1b[?1000l" in read_until(ours, b"\x1b[?1049l")  # the mouse, then the screen
    assert process.wait(30) == 143


def test_the_app_ends_when_its_terminal_is_closed(spawn):
    ours, theirs = pty.openpty()
    process = spawn("replay", "deceived", stdin=theirs, stdout=theirs, stderr=theirs)
    read_until(ours, b"RECORD")
    os.close(ours)
    for _ in range(40):  # more writes than Textual will queue for a terminal that takes none
        process.send_signal(signal.SIGWINCH)
        time.sleep(0.05)
    for number in (signal.SIGHUP, signal.SIGCONT):  # as the kernel sends them
        process.send_signal(number)
    assert process.wait(30) == 129


def test_an_accent_gives_one_prompt_however_it_was_typed():
    composed, decomposed = (semdec_tui.stimulus(f"un caf{e} pour moi") for e in ("é", "e\u0301"))
    assert semdec_tui.prompt(composed) == semdec_tui.prompt(decomposed)
