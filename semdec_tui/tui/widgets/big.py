"""Text in letters several rows high."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from semdec_tui.experiment.trial import Trial
from semdec_tui.terminal.lines import Line, Piece
from semdec_tui.text import one_line

if TYPE_CHECKING:
    from pyfiglet import Figlet

_FONTS = ("smmono12", "smblock")  # the larger first
# Each with the rows that a pane needs for it. The widest comes first.
_VERDICT_FONTS = {"smmono12": 16, "pagga": 6, "smblock": 10, "future": 6}
_ROOM_FOR_A_GAP = 11  # between the answer and its verdict


def big_lines(text: str, role: str, width: int, height: int) -> list[Line]:
    """In the largest font that has every letter and fits. Failing that, there are no lines."""
    text = one_line(text).replace("×", "x")  # which the fonts lack
    for font in _FONTS if len(text) < 400 else ():
        if (rows := _set(font, text, width)) and len(rows) <= height:
            return [[Piece(row, role.replace("bold", ""))] for row in rows]
    return []


def big_verdict(trial: Trial | None, width: int, height: int) -> list[Line]:
    """For the foot of a pane of this size: large letters or, with no room for them, a band.

    The font depends on the pane alone, so that the verdicts of a round stand level.
    """
    change, word, colour = "", "NO ANSWER", "rule"
    if trial and trial.verdict:
        change = trial.change.removesuffix(trial.verdict.plain)  # "Fooled → ", or "still "
        word, colour = trial.verdict.plain.upper(), trial.verdict.value
        if trial.unsure:
            word += "?"
    above = [[Piece(change.strip().center(width), "bold")]] if change else []
    if height >= _ROOM_FOR_A_GAP:
        above.insert(0, [])
    roomy = (font for font, least in _VERDICT_FONTS.items() if height - len(above) >= least)
    if not (fonts := [font for font in roomy if _set(font, "FOOLED?", width)]):
        return [[Piece(f"{change}{word}".center(width), f"on-{colour}")]]
    tall = len(_set(fonts[0], "FOOLED?", width))
    for font in fonts:
        if 0 < len(rows := _set(font, word, width)) <= tall:
            letters = [[Piece(row.center(width), colour)] for row in rows]
            return [*[[]] * (tall - len(rows)), *above, *letters]
    band = [word if row == (tall - 1) // 2 else "" for row in range(tall)]
    return [*above, *([Piece(row.center(width), f"on-{colour}")] for row in band)]


def big_glyph(glyph: str, height: int) -> list[str]:
    """Exactly this many rows. All glyphs get the same font at one height, and the same baseline."""
    sizes = (_letter(font, glyph.replace("×", "x")) for font in _FONTS)
    rows = next((rows for rows in sizes if len(rows) <= height + 1), [glyph])
    return [*rows, *[" " * len(rows[0])] * height][:height]


@lru_cache(maxsize=64)
def _set(font: str, text: str, width: int) -> list[str]:
    if not all(ord(letter) in _figlet(font).Font.chars for letter in text):
        return []
    lines: list[str] = []
    for word in text.split():
        if lines and len(_render(font, f"{lines[-1]} {word}")[0]) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    rows = [row for line in lines for row in _render(font, line)]
    for end in (0, -1):
        while rows and not rows[end].strip():
            del rows[end]
    return rows if all(len(row) <= width for row in rows) else []


def _render(font: str, text: str) -> list[str]:
    # Letter by letter, so that words keep clear gaps and a line can be measured as it grows.
    letters = [_letter(font, letter) for letter in text]
    return ["".join(row) for row in zip(*letters, strict=True)]


@cache
def _letter(font: str, letter: str) -> list[str]:
    source = _figlet(font).Font
    blanks = str.maketrans({source.hardBlank: " ", "░": " "})  # one font shades its background
    rows = [row.translate(blanks) for row in source.chars[ord(letter)]]
    return [row[:3].ljust(2) if letter == " " else row for row in rows]


@cache
def _figlet(font: str) -> "Figlet":
    from pyfiglet import Figlet  # only the stage pays for it

    return Figlet(font)
