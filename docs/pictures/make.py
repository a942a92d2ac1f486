"""The README's screenshot and animation, from the tour played in tmux.

python -m docs.pictures.make
"""

import tempfile
import time
from pathlib import Path

from benchmarks.tmux import APP, Terminal
from docs.pictures.screen_image import screen_image

HERE = Path(__file__).parent
FRAME_SECONDS = 0.15


def start_the_tour(home, columns, rows):
    """With a home of its own, so that it is a first launch."""
    terminal = Terminal(APP, columns, rows, {"SEMDEC_TUI_HOME": home})
    terminal.wait_for("tour")
    terminal.press("Enter")
    terminal.wait_for("picked")
    return terminal


def screenshot(home):
    """The verdicts of the tour's round."""
    with start_the_tour(home, 130, 36) as terminal:
        terminal.press(*["NPage"] * 4)
        terminal.wait_for("Fooled:")
        time.sleep(1.5)
        screen_image(terminal.screen(colour=True), 130, 36).save(HERE / "app.png", optimize=True)


def animation(home):
    """The whole tour, at twice its speed."""
    screens = []
    with start_the_tour(home, 100, 30) as terminal:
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
