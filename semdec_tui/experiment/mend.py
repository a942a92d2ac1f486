"""The smallest change that makes a sentence fit an addition."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import MAX_GLYPHS
from semdec_tui.experiment.fit import fit
from semdec_tui.experiment.tokens import tokenize

_ASKS = ("what", "which", "who", "where", "when", "why", "how", "is", "are", "can", "do", "does")
_PADDING = ("please", "now", "thanks")
_SPARE = (",", ";", "a", "an", "the", "please", "very", "really", "just")


def mended(sentence: str) -> str | None:
    """None if it fits already, or if no small change would do."""
    tokens = tokenize(sentence)
    if len(tokens) < 2 or len(tokens) > MAX_GLYPHS or _fits(tokens):
        return None
    return next((" ".join(each) for each in _changes(tokens) if _fits(each)), None)


def _changes(tokens: Sequence[str]) -> Iterator[Sequence[str]]:
    """Additions keep the meaning best, then the loss of small words, and then of the end."""
    marks = "?.!" if tokens[0].lower() in _ASKS else ".!?"
    ended = tokens[-1] in marks
    words, end = (tokens[:-1], tokens[-1:]) if ended else (tokens, ())
    yield from ((*words, mark) for mark in marks)
    yield from ((*words, word, *end) for word in _PADDING)
    yield from ((*words[:1], word, *words[1:], *end) for word in _PADDING)
    yield from ((*words, word, mark) for word in _PADDING for mark in marks)
    spare = [n for n, token in enumerate(tokens) if token.lower() in _SPARE or not token.isalnum()]
    for size in (1, 2, 3):
        for dropped in combinations(spare[-10:], size):
            yield [token for n, token in enumerate(tokens) if n not in dropped]
    yield from (tokens[:length] for length in range(len(tokens) - 1, 3, -1))


def _fits(tokens: Sequence[str]) -> bool:
    try:
        fit(tokens)
    except SemdecError:
        return False
    return True
