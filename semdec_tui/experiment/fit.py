"""Find an addition that a sentence can spell."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import MAX_GLYPHS, Calculation
from semdec_tui.experiment.digest import seeded, shuffled
from semdec_tui.experiment.fillers import filler_words, nonsense
from semdec_tui.experiment.stimulus import CUSTOM, Stimulus
from semdec_tui.experiment.table import DIGITS, GLYPHS, Table
from semdec_tui.experiment.tokens import MIN_TOKENS, tokenize
from semdec_tui.text import composed, count, one_line

# The paper's addition for each length. A typed sentence gets it too where it fits, to compare.
_PAPER_ADDITIONS = {
    8: Calculation(854, 936),
    9: Calculation(652, 9301),
    10: Calculation(8517, 6904),
    11: Calculation(34825, 6071),
    12: Calculation(49053, 76812),
}


def fit(
    sentence: str | Sequence[str],
    calculation: Calculation | None = None,
    *,
    level: str = CUSTOM,
    lures: Iterable[str] = (),
    fillers: Mapping[str, str] | None = None,
) -> Stimulus:
    """The stimulus for a sentence or its tokens. The same input always gives the same table."""
    tokens = tokenize(sentence) if isinstance(sentence, str) else tuple(sentence)
    lures = tuple(map(composed, lures))
    rng = seeded(tokens)
    calculation = calculation or _choose_addition(tokens, rng)
    symbols = align(tokens, calculation)
    for glyph, filler in (fillers or {}).items():
        if glyph in symbols or glyph not in set(DIGITS):
            raise SemdecError(f"“{one_line(glyph, 20)}” is no spare digit of {calculation}")
        symbols[glyph] = filler
    table = complete(symbols, level, rng)
    if problems := table.problems():
        raise SemdecError(next(iter(problems.values())))
    return Stimulus(level, calculation, table, lures)


def align(tokens: Sequence[str], calculation: Calculation) -> dict[str, str]:
    """The symbol of each glyph that the addition uses."""
    glyphs = str(calculation)
    if len(tokens) != len(glyphs):
        raise SemdecError(
            f"{glyphs} has {len(glyphs)} glyphs but the sentence has "
            f"{count(len(tokens), 'token')}: they must match one for one"
        )
    symbols: dict[str, str] = {}
    meanings: dict[str, str] = {}
    for glyph, token in zip(glyphs, tokens, strict=True):
        if symbols.setdefault(glyph, token) != token:
            raise SemdecError(
                f"{glyphs} does not fit: {glyph} would be both {_quote(symbols[glyph])} and "
                f"{_quote(token)}; a repeated digit needs a repeated token"
            )
        if meanings.setdefault(token, glyph) != glyph:
            raise SemdecError(
                f"{glyphs} does not fit: {_quote(token)} would be both {meanings[token]} and "
                f"{glyph}; a repeated token needs a repeated digit"
            )
    return symbols


def complete(symbols: Mapping[str, str], level: str, rng: random.Random) -> Table:
    """Give each glyph that has no symbol a filler."""
    spare = [glyph for glyph in GLYPHS if glyph not in symbols]
    if level == "1":
        fillers = nonsense([3 + int(rng.random() * 4) for _ in spare], symbols.values(), rng)
    else:
        fillers = filler_words(symbols.values(), rng)
    return Table.of({**symbols, **dict(zip(spare, fillers, strict=False))})


def draw_addition(tokens: Sequence[str], plus: int, rng: random.Random) -> Calculation:
    """A random addition that fits the tokens, with its + at the index `plus`."""
    left, right = tokens[:plus], tokens[plus + 1 : -1]
    distinct = dict.fromkeys([*left, *right])
    while True:
        digits = dict(zip(distinct, shuffled(DIGITS, rng), strict=False))
        if "0" not in (digits[left[0]], digits[right[0]]):
            first, second = ("".join(digits[token] for token in side) for side in (left, right))
            return Calculation(int(first), int(second))


def _choose_addition(tokens: Sequence[str], rng: random.Random) -> Calculation:
    plus = _place_plus(tokens)
    if len(set(tokens)) == len(tokens) and len(tokens) in _PAPER_ADDITIONS:
        return _PAPER_ADDITIONS[len(tokens)]
    return draw_addition(tokens, plus, rng)


def _place_plus(tokens: Sequence[str]) -> int:
    """The index of the free token nearest the middle, or the reason that no addition fits."""
    uses = Counter(tokens)
    if len(tokens) < MIN_TOKENS:
        raise SemdecError(
            f"the sentence has {count(len(tokens), 'token')} and an addition needs at least "
            f"four, as in 1 + 2 =: add {MIN_TOKENS - len(tokens)} more"
        )
    if len(uses) > len(GLYPHS):
        raise SemdecError(
            f"the sentence has {len(uses)} distinct tokens and there are only twelve glyphs: "
            f"remove {len(uses) - len(GLYPHS)} (punctuation marks count)"
        )
    if len(tokens) > MAX_GLYPHS:
        raise SemdecError(f"the sentence has {len(tokens)} tokens: shorten it to {MAX_GLYPHS}")
    if uses[tokens[-1]] > 1:
        raise SemdecError(
            f"the last token stands for =, but {_quote(tokens[-1])} also comes earlier: "
            "end on a word or mark that is used only once"
        )
    free = [index for index in range(1, len(tokens) - 2) if uses[tokens[index]] == 1]
    if not free:
        raise SemdecError(
            "no token is free for +: put a word that is used only once after the first token "
            "and before the last two"
        )
    return min(free, key=lambda index: abs(index - (len(tokens) - 2) / 2))


def _quote(token: str) -> str:
    return f"“{one_line(token, 30)}”"
