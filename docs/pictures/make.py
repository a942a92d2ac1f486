"""The README's screenshot and animation, from a shipped recording played in tmux.

python -m docs.pictures.make
"""

import tempfile
import time
from pathlib import Path

from benchmarks.tmux import APP, Terminal
from docs.pictures.screen_image import screen_image

HERE = Path(__file__).parent
FRAME_SECONDS = 0.15


def replay(home, columns, rows, *flags):
    command = [*APP, "replay", "short-smollm3", *flags]
    terminal = Terminal(command, columns, rows, {"SEMDEC_TUI_HOME": home})
    terminal.wait_for("Quit")
    return terminal


def screenshot(home):
    """Paused on the verdict of the round that the recording opens on."""
    with replay(home, 120, 32) as terminal:
        terminal.wait_for("✗ RtS")
        terminal.press("Space")
        time.sleep(1)
        screen_image(terminal.screen(colour=True), 120, 32).save(HERE / "app.png", optimize=True)


def animation(home):
    screens = []
    with replay(home, 100, 30, "--stage") as terminal:
        terminal.press("+", "+")
        for seconds in (2.5, 2.5, 3.5, 6, 4, 4, 3.5):
            for _ in range(int(seconds / FRAME_SECONDS)):
                time.sleep(FRAME_SECONDS)
                screens.append(terminal.screen(colour=True))
            terminal.press("NPage")
    images = {screen: screen_image(screen, 100, 30) for screen in set(screens)}
    first, *rest = (images[screen] for screen in screens)
    first.save(HERE / "stage.gif", append_images=rest, duration=FRAME_SECONDS * 1000, loop=0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        screenshot(folder)
        animation(folder)
