"""The last slide: an address, and its QR code."""

import segno
from rich.cells import chop_cells

from semdec_tui.terminal.lines import Line, Piece, left, width_of
from semdec_tui.tui.widgets.big import big_lines
from semdec_tui.tui.widgets.drawn import centred

_QUIET_ZONE = 2  # modules; the standard asks for four, and a screen needs fewer than paper
_HALVES = {(False, False): " ", (True, False): "▀", (False, True): "▄", (True, True): "█"}
_NARROWEST_ADDRESS = 24


def link(address: str, dark_theme: bool, width: int, height: int) -> list[Line]:
    """The address goes under the code or, short of rows, beside it."""
    under = [[Piece(row, "bold accent")] for row in chop_cells(address, width)]
    if code := _code(address, dark_theme, width, height - len(under) - 1):
        large = big_lines(address.partition("://")[2] or address, "accent", width, 4)
        if large and len(code) + len(large) + len(under) + 3 <= height:
            under = [*large, [], *under]
        return centred([*code, [], *under], width, height)
    if code := _code(address, dark_theme, width - _NARROWEST_ADDRESS - 2, height):
        room = width - width_of(code[0]) - 2
        beside = chop_cells(address, room)
        beside = [""] * ((len(code) - len(beside)) // 2) + beside + [""] * len(code)
        lines = [
            [*row, Piece(f"  {left(text, room)}", "bold accent")]
            for row, text in zip(code, beside, strict=False)
        ]
        return centred(lines, width, height)
    note = [Piece("Its QR code needs a larger window, or a shorter address.", "dim")]
    return centred([*under, [], note], width, height)


def _code(address: str, dark_theme: bool, width: int, height: int) -> list[Line]:
    """As large as fits, and always dark on light. No lines where it does not fit."""
    code = segno.make_qr(address, error="l")
    side = int(code.symbol_size(border=_QUIET_ZONE)[0])
    scale = min(width // side, 2 * height // side)
    if scale < 1:
        return []
    # Ink is white in the dark theme, so there it draws the light modules.
    inked = [
        [not dark if dark_theme else bool(dark) for dark in row]
        for row in code.matrix_iter(scale, _QUIET_ZONE)
    ]
    if len(inked) % 2:
        inked.append(inked[-1])
    return [
        [Piece("".join(_HALVES[halves] for halves in zip(upper, lower, strict=True)), "text")]
        for upper, lower in zip(inked[::2], inked[1::2], strict=True)
    ]
