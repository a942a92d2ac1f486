"""How quick the app is in a real terminal, against a scripted server.

python -m benchmarks.app_speed
"""

import compileall
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

import semdec_tui
from benchmarks import run_cost
from benchmarks.tmux import APP, Terminal
from tests.server import Response, Server, chunk, ending

SIZE = (160, 48)
RATE, SECONDS = 200, 20
STYLES = {  # the shapes that numbered tokens take in turn
    "plain": ["%s "] * 59 + ["%s\n\n"],
    "Markdown": [
        *("### %s ", "%s ", "%s\n\n"),
        *["%s ", "**%s** ", "%s ", "%s ", "`%s` ", "%s ", "*%s* ", "%s "] * 2,
        *["%s\n\n- ", "%s ", "\\( %s ", "\\rightarrow \\text{%s} \\) ", "%s ", "%s "] * 3,
        "%s\n\n",
        *["| %s ", "| **%s** ", "| %s |\n"] * 4,
        *("\n\\[\n%s ", "+ %s ", "= \\boxed{%s}\n\\]\n\n"),
    ],
}
BARE_APP = """
from textual.app import App
from textual.widgets import Static

class Bare(App):
    def compose(self):
        yield Static("Quit")

Bare().run()
"""


class Streams:
    """Models a to d write numbered tokens on schedule. `huge` writes 300 KB in ten seconds."""

    def __init__(self, shapes):
        self.began = {}
        self._shapes = shapes

    def __call__(self, request):
        name = request.body["model"]
        return Response(self._huge() if name == "huge" else self._numbered(name))

    def lag(self, screen, now):
        """How far the slowest pane is behind its stream."""
        shown = {
            name: max(map(int, re.findall(rf"\b{name}(\d+)\b", screen)), default=0)
            for name in self.began
        }
        return max(now - began - shown[name] / RATE for name, began in self.began.items())

    def _numbered(self, name):
        began = self.began[name] = time.monotonic()
        for number in range(1, RATE * SECONDS):
            yield max(0.0, began + number / RATE - time.monotonic())
            yield chunk(content=self._shapes[number % len(self._shapes)] % f"{name}{number}")
        yield from ending()

    def _huge(self):
        for _ in range(2000):
            yield from (chunk(content="so 12 + 7 = 19, and " * 7 + "one more.\n"), 0.005)
        yield from ending()


def cpu_share(process, during):
    before, began = sum(process.cpu_times()[:2]), time.monotonic()
    during()
    return (sum(process.cpu_times()[:2]) - before) / (time.monotonic() - began)


def key_delay(terminal, key, watched):
    """From a key to a change in the line that holds `watched`, colours included."""

    def line():
        return next(each for each in terminal.screen(colour=True).split("\n") if watched in each)

    before, pressed = line(), time.monotonic()
    terminal.press(key)
    while line() == before:
        time.sleep(0.003)
    return time.monotonic() - pressed


def launch(start, *command):
    with start(*command) as terminal:
        return terminal.wait_for("Quit") - terminal.began


def milliseconds(values):
    return f"median {median(values) * 1000:.0f} ms, worst {max(values) * 1000:.0f} ms"


def streaming(start, names, style):
    streams = Streams(STYLES[style])
    with Server(streams) as server:
        flags = [flag for name in names for flag in ("--model", server.model(name))]
        with start(*APP, *flags) as terminal:
            time.sleep(2 - (time.monotonic() - terminal.wait_for("Quit")))
            process, lags, delays = psutil.Process(terminal.pid), [], []
            pressed = time.monotonic()
            terminal.press("C-r")
            time.sleep(1)

            def watch():
                while time.monotonic() < pressed + SECONDS - 1:
                    lags.append(streams.lag(terminal.screen(), time.monotonic()))
                    time.sleep(0.13)
                    if len(lags) % 4 == 0:
                        delays.append(key_delay(terminal, "C-t", "Tally "))

            busy = cpu_share(process, watch)
            terminal.wait_for("4 trials")
            time.sleep(2)
            idle = cpu_share(process, lambda: time.sleep(10))
            print(f"{style} streams {', '.join(names)}:")
            print(f"  first request {(server.requests[0].at - pressed) * 1000:.0f} ms after ctrl+r")
            print(f"  behind: {milliseconds(lags)}; {busy:.0%} of a core")
            print(f"  key press: {milliseconds(delays)}")
            print(f"  afterwards: idle {idle:.1%}, {process.memory_info().rss / 2**20:.0f} MB")


def long_session(start, folder, empty_launch):
    path = f"{folder}/long.toml"
    with run_cost.server([f" {word}" for word in run_cost.WORDS.split()], 0.002) as server:
        flags = [flag for name in "abcd" for flag in ("--model", server.model(name))]
        command = [*APP, "run", *flags, "--repeats", "10", "--concurrency", "8", "--yes"]
        subprocess.run([*command, "--out", path], check=True, stderr=subprocess.DEVNULL)
    opening = median(launch(start, *APP, "replay", path) for _ in range(3))
    with start(*APP, "replay", path) as terminal:
        terminal.wait_for("Quit")
        terminal.press("Space")
        time.sleep(1)
        seeks = []
        for key in ["End", *["PPage"] * 10, "Home", "End", "Home"]:
            seeks.append(key_delay(terminal, key, "round "))
            time.sleep(0.3)
    print(f"1,000 trials: open in {opening:.2f} s, {opening - empty_launch:.2f} s over a launch")
    print(f"  seek: {milliseconds(seeks)}")


def results(start, folder):
    """F2 on a first press, and `report` from its start to its end."""
    presses, commands = [], []
    with Server() as server:
        for _ in range(3):
            with start(
                *APP, "--model", server.model("a"), "--model", server.model("b")
            ) as terminal:
                terminal.wait_for("Quit")
                terminal.press("C-r")
                terminal.wait_for("2 trials")
                time.sleep(1)
                pressed = time.monotonic()
                terminal.press("F2")
                presses.append(terminal.wait_for("Verdicts by level") - pressed)
    for _ in range(5):
        began = time.monotonic()
        subprocess.run(
            [*APP, "report", "short-smollm3"], check=True, capture_output=True, cwd=folder
        )
        commands.append(time.monotonic() - began)
    print(f"F2 on two trials: {milliseconds(presses)}")
    print(f"report on 90 trials: {milliseconds(commands)}")


def main(folder):
    def start(*command):
        return Terminal(command, *SIZE, env={"SEMDEC_TUI_HOME": folder}, cwd=folder)

    compileall.compile_dir(Path(semdec_tui.__file__).parent, quiet=1)  # as installing it does
    with Server() as server:
        commands = (sys.executable, "-c", BARE_APP), (*APP, "--model", server.model())
        pairs = [[launch(start, *command) for command in commands] for _ in range(9)]
    bare, ours = map(median, zip(*pairs, strict=True))
    print(f"launch: {ours:.2f} s, {ours / bare:.2f} times a bare Textual app")
    results(start, folder)
    for style in STYLES:
        streaming(start, ["a", "b", "c", "d"], style)
    streaming(start, ["a", "b", "c", "huge"], "plain")
    long_session(start, folder, ours)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(temporary)
