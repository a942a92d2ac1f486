"""Make a sentence into a stimulus, with every token as it was typed."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import MAX_TOKENS, Calculation, Operation
from semdec_tui.experiment.digest import seeded
from semdec_tui.experiment.draw import draw
from semdec_tui.experiment.fillers import ENGLISH, filler_words, nonsense
from semdec_tui.experiment.stimulus import CUSTOM, Stimulus
from semdec_tui.experiment.table import DIGITS, Row, Table
from semdec_tui.experiment.tokens import tokenize
from semdec_tui.text import composed, count, one_line

MIN_TOKENS = 3
# The paper's addition for each length. A typed sentence gets it too where it fits, to compare.
_PAPER_ADDITIONS = ("854+936=", "652+9301=", "8517+6904=", "34825+6071=", "49053+76812=")
_CLOSING_MARKS = ".!?…;:¶§■"


def fit(
    sentence: str | Sequence[str],
    calculation: Calculation | None = None,
    *,
    level: str = CUSTOM,
    lures: Iterable[str] = (),
    fillers: Iterable[Row] = (),
    pool: tuple[str, ...] = (),
) -> Stimulus:
    """The stimulus for a sentence or its tokens. The same input always gives the same table."""
    tokens = tokenize(sentence) if isinstance(sentence, str) else tuple(sentence)
    rng = seeded(tokens)
    calculation = calculation or _first_addition(tokens, rng)
    if len(tokens) + 1 == len(calculation.glyphs) and _may_need_mark(tokens):
        tokens = _closed(tokens)
    rows = align(tokens, calculation)
    for glyph, filler in fillers:
        if glyph in calculation.glyphs or glyph not in set(DIGITS):
            raise SemdecError(f"“{one_line(glyph, 20)}” is no spare digit of {calculation}")
        rows.append((glyph, filler))
    lures = tuple(map(composed, lures))
    table = _completed(rows, level, lures, pool, rng)
    if problems := table.problems():
        raise SemdecError(next(iter(problems.values())))
    return Stimulus(level, calculation, table, lures, spelling=tokens, pool=pool)


def redrawn(stimulus: Stimulus, operation: Operation | None, terms: int | None) -> Stimulus:
    """The same words as another kind of calculation. One of that kind already stays as it is."""
    old = stimulus.calculation
    operation = operation or old.operation
    if operation is old.operation and terms in (None, len(old.terms)):
        return stimulus
    if terms is not None and terms < (least := 3 if operation is Operation.MIXED else 2):
        raise SemdecError(f"every {operation.noun} has at least {least} terms")
    # Seeded by the old calculation, so that sentences which shared one share the new one too.
    rng = seeded(old, operation, terms)
    for tokens in (stimulus.words, _closed(stimulus.words)):
        if calculation := draw(tokens, operation, terms, rng):
            return refitted(stimulus, calculation, rng)
    size = f" of {terms} terms" if terms else ""
    raise SemdecError(
        f"{_quote(stimulus.sentence, 60)} cannot spell any {operation.noun}{size} with a result "
        "above zero: it needs more words, with one that is used only once for each sign"
    )


def refitted(stimulus: Stimulus, calculation: Calculation, rng: random.Random) -> Stimulus:
    """The same words as this calculation, with new fillers."""
    tokens, origin = stimulus.words, stimulus.control_of
    if len(tokens) < len(calculation.glyphs):
        tokens, origin = _closed(tokens), stimulus.origin
    rows = align(tokens, calculation)
    table = _completed(rows, stimulus.level, stimulus.lures, stimulus.pool, rng)
    return replace(
        stimulus, calculation=calculation, table=table, spelling=tokens, control_of=origin
    )


def with_fillers_from(stimulus: Stimulus, pool: tuple[str, ...]) -> Stimulus:
    """Words of the pool in place of any English fillers that we chose."""
    ours = [s for s in stimulus.table.by_symbol if s in ENGLISH and s not in stimulus.words]
    if stimulus.pool or not (pool and ours):
        return stimulus
    words = filler_words(stimulus.table.by_symbol, stimulus.lures, seeded(ours), pool)
    return stimulus.renamed(dict(zip(ours, words, strict=False)))


def align(tokens: Sequence[str], calculation: Calculation) -> list[Row]:
    """A row for each distinct token."""
    glyphs = calculation.glyphs
    if len(tokens) != len(glyphs):
        raise SemdecError(
            f"{glyphs} has {len(glyphs)} digits and signs but the sentence has "
            f"{count(len(tokens), 'token')}: they must match one for one"
        )
    meanings: dict[str, str] = {}
    for glyph, token in zip(glyphs, tokens, strict=True):
        if meanings.setdefault(token, glyph) != glyph:
            raise SemdecError(
                f"{glyphs} does not fit: {_quote(token)} would be both {meanings[token]} and "
                f"{glyph}; a repeated token needs a repeated digit"
            )
    return [(glyph, token) for token, glyph in meanings.items()]


def _completed(
    rows: list[Row], level: str, lures: Sequence[str], pool: Sequence[str], rng: random.Random
) -> Table:
    """Give each digit that has no symbol a filler."""
    spare = [digit for digit in DIGITS if digit not in dict(rows)]
    taken = [symbol for _, symbol in rows]
    if level == "1":
        fillers = nonsense([3 + int(rng.random() * 4) for _ in spare], [*taken, *lures], rng)
    elif len(fillers := filler_words(taken, lures, rng, pool)) < len(spare):
        raise SemdecError(
            f"it needs {count(len(spare), 'filler')}, and the preset's “fillers” has only "
            f"{len(fillers)} that are in neither the sentence nor its lures"
        )
    return Table.of([*rows, *zip(spare, fillers, strict=False)])


def _first_addition(tokens: tuple[str, ...], rng: random.Random) -> Calculation:
    if not MIN_TOKENS <= len(tokens) <= MAX_TOKENS:
        raise SemdecError(
            f"a sentence needs {MIN_TOKENS} to {MAX_TOKENS} tokens (words and punctuation marks), "
            f"and this one has {len(tokens):,}"
        )
    for addition in _PAPER_ADDITIONS:
        if len(set(tokens)) == len(tokens) == len(addition):
            return Calculation(addition)
    for terms in (2, None):
        for spelled in (tokens, _closed(tokens)):
            if calculation := draw(spelled, Operation.ADD, terms, rng):
                return calculation
    raise SemdecError(
        "no word of this sentence can stand for a sign, because a word stands for the same thing "
        "each time that it is used: put a word that is used only once in the middle"
    )


def _may_need_mark(tokens: Sequence[str]) -> bool:
    """Whether it spells no addition of two terms as it stands."""
    once = (token for token in tokens[1:-2] if tokens.count(token) == 1)
    return tokens[-1] in tokens[:-1] or next(once, None) is None


def _closed(tokens: Sequence[str]) -> tuple[str, ...]:
    """With a mark at the end that can stand for =."""
    is_chinese_or_japanese = "\u3000" <= tokens[0] < "\ua000"
    marks = "。" + _CLOSING_MARKS if is_chinese_or_japanese else _CLOSING_MARKS
    return (*tokens, next((mark for mark in marks if mark not in tokens), marks[-1]))


def _quote(text: str, limit: int = 30) -> str:
    return f"“{one_line(text, limit)}”"
