"""A terminal's screen, with its colours, as an image."""

from functools import cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.color import Color
from rich.console import Console
from rich.text import Text

WIDTH, HEIGHT = 9, 18
_QUADRANTS = dict(zip("▘▝▀▖▌▞▛▗▚▐▜▄▙▟█", range(1, 16), strict=True))  # a bit for each quarter
_EIGHTHS = dict(zip("▁▂▃▅▆▇", (1, 2, 3, 5, 6, 7), strict=True))  # of a cell's height


def screen_image(ansi, columns, rows):
    image = Image.new("RGB", (columns * WIDTH, rows * HEIGHT))
    draw, console = ImageDraw.Draw(image), Console()
    for row, line in enumerate(Text.from_ansi(ansi).split()[:rows]):
        column = 0
        for text, style, _ in line.render(console):
            ink = tuple(((style and style.color) or Color.parse("white")).get_truecolor())
            paper = tuple(((style and style.bgcolor) or Color.parse("black")).get_truecolor())
            if style and style.reverse:
                ink, paper = paper, ink
            for character in text:
                x, y, cells = column * WIDTH, row * HEIGHT, cell_len(character)
                draw.rectangle((x, y, x + cells * WIDTH - 1, y + HEIGHT - 1), paper)
                _character(draw, x, y, character, ink, bool(style and style.bold))
                column += cells
    return image


def _character(draw, x, y, character, ink, bold):
    if character in _EIGHTHS:
        top = y + HEIGHT - HEIGHT * _EIGHTHS[character] // 8
        draw.rectangle((x, top, x + WIDTH - 1, y + HEIGHT - 1), ink)
        return
    if character not in _QUADRANTS:
        draw.text((x, y), character, ink, _font(bold))
        return
    # Terminals draw these edge to edge, which a font does not.
    xs, ys = (x, x + WIDTH // 2, x + WIDTH), (y, y + HEIGHT // 2, y + HEIGHT)
    for quarter in range(4):
        if _QUADRANTS[character] >> quarter & 1:
            down, across = divmod(quarter, 2)
            draw.rectangle((xs[across], ys[down], xs[across + 1] - 1, ys[down + 1] - 1), ink)


@cache
def _font(bold):
    name = "DejaVuSansMono-Bold.ttf" if bold else "DejaVuSansMono.ttf"
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", name), 15)
