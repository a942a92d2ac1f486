"""A probed sentence: each word in the colour of how surely it is read."""

from collections.abc import Sequence

from semdec_tui.experiment.probe import Probe, Word
from semdec_tui.terminal.lines import Line, Piece, flow
from semdec_tui.text import count, one_line

_SURE = 0.8
LEGEND = [
    Piece("sure  ", "CRtC"),
    Piece("in doubt  ", "warning"),
    Piece("misread →as this", "RtS"),
]


def role(word: Word) -> str:
    return "RtS" if word.misread else "CRtC" if word.p >= _SURE else "warning"


def sureness(word: Word) -> str:
    """With the glyph that it would be read as instead."""
    share = "<1%" if word.p < 0.01 else f"{min(word.p, 0.99):.0%}"
    return f"{share}→{word.likeliest}" if word.misread else share


def signed(value: float, digits: int = 2) -> str:
    return f"{value:+.{digits}f}".replace("-", "−")


def misreading(probe: Probe) -> str:
    """The words that are read least surely come first."""
    words = sorted((word for word in probe.words if word.misread), key=lambda word: word.p)
    said = list(dict.fromkeys(f"“{one_line(w.symbol, 20)}” as {w.likeliest}" for w in words))
    if said[2:]:
        return f"It misreads {said[0]}, {said[1]} and {count(len(said) - 2, 'more word')}."
    return f"It misreads {' and '.join(said)}." if said else "It reads every word correctly."


def leaning(probe: Probe) -> str:
    if probe.pull is None:
        return ""
    lure = f"“{one_line(probe.stimulus.lures[0], 30)}”"
    if probe.pull > 0:
        return f"It is likelier to answer {lure} than to give the result."
    return f"It is likelier to give the result than to answer {lure}."


def word_lines(words: Sequence[Word], width: int, faded: bool = False) -> list[Line]:
    """Each word over its sureness."""
    cells = ((w, (one_line(w.symbol, max(2, width // 2 - 1)), sureness(w))) for w in words)
    return flow([[Piece(c, "dim" if faded else role(w)) for c in own] for w, own in cells], width)
