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


def start(home, columns, rows, *arguments):
    terminal = Terminal([*APP, *arguments], columns, rows, {"SEMDEC_TUI_HOME": home})
    terminal.wait_for("Quit")
    return terminal


def screenshot(home):
    """Paused on the first round in which both answers have their verdict."""
    with start(home, 130, 32, "replay", "france-smollm3") as terminal:
        terminal.press("Space", "x")
        terminal.wait_for(lambda screen: screen.count("Fooled (RtS)") == 2)
        time.sleep(1)
        screen_image(terminal.screen(colour=True), 130, 32).save(HERE / "app.png", optimize=True)


def animation(home):
    """The tour of a first launch, at twice its speed."""
    screens = []
    with start(home, 100, 30) as terminal:
        terminal.wait_for("Play a recording")
        terminal.press("Enter")
        terminal.wait_for("RECORDING")
        while "What next?" not in (screen := terminal.screen(colour=True)):
            screens.append(screen)
            time.sleep(2 * FRAME_SECONDS)
    images = {screen: screen_image(screen, 100, 30) for screen in set(screens)}
    first, *rest = (images[screen] for screen in screens)
    first.save(HERE / "stage.gif", append_images=rest, duration=FRAME_SECONDS * 1000, loop=0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        screenshot(folder)
        animation(folder)
