"""The paper's tests: each level against the next, and each pair of models."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import NamedTuple

from semdec_tui.experiment.stimulus import LEVELS
from semdec_tui.stats.agenda import PAPER_LEVELS
from semdec_tui.stats.cells import Group, Series
from semdec_tui.stats.significance import Method, fisher, holm, paper_test


class Compared(NamedTuple):
    series: Series
    level: str
    cell: Group

    @classmethod
    def of(cls, series: Series, level: str) -> "Compared":
        return cls(series, level, series.at(level))


@dataclass(frozen=True)
class Comparison:
    """CRtC out of n in two cells. Unless it is `left_out`, no `p` means "same results"."""

    a: Compared
    b: Compared
    p: float | None = None
    p_holm: float | None = None
    left_out: str = ""  # the reason
    narrowed: bool = False  # to the sentences that both met


def between_levels(series: Sequence[Series], method: Method) -> list[Comparison]:
    """Table 5, as one family."""
    pairs = (
        (Compared.of(each, a), Compared.of(each, b))
        for each in series
        for a, b in pairwise(PAPER_LEVELS)
    )
    return _family(pairs, method)


def between_models(series: Sequence[Series], method: Method) -> list[Comparison]:
    """Tables 6 to 10, as one family. Only models that got the same task are compared."""
    pairs = (
        (Compared.of(a, level), Compared.of(b, level))
        for level in LEVELS
        for a, b in combinations(series, 2)
        if all(a.design[key] == b.design[key] for key in ("wording", "operation", "terms"))
    )
    return _family(pairs, method)


def _family(pairs: Iterable[tuple[Compared, Compared]], method: Method) -> list[Comparison]:
    family = [_compare(a, b, method) for a, b in pairs if a.cell and b.cell]
    # "Same results" is a test that was made, so it counts towards the family's size.
    made = {i: 1.0 if c.p is None else c.p for i, c in enumerate(family) if not c.left_out}
    adjusted = dict(zip(made, holm(list(made.values())), strict=True))
    return [c if c.p is None else replace(c, p_holm=adjusted[i]) for i, c in enumerate(family)]


def _compare(a: Compared, b: Compared, method: Method) -> Comparison:
    if a.series.design != b.series.design:
        return Comparison(a, b, left_out="one had fresh draws and the other fixed calculations")
    first, second = (side.cell.sentences for side in (a, b))
    if a.level != b.level or first == second or not (first and second):
        return _test(a, b, method)
    if not (shared := first & second):
        return Comparison(a, b, left_out="the two met different sentences")
    a, b = (s._replace(cell=s.cell.where(lambda t: t.stimulus.origin in shared)) for s in (a, b))
    return replace(_test(a, b, method), narrowed=True)


def _test(a: Compared, b: Compared, method: Method) -> Comparison:
    first, second = a.cell.crtc, b.cell.crtc
    if not (first.n and second.n):
        return Comparison(a, b, left_out="a cell has no verdict")
    if method is Method.FISHER:
        return Comparison(a, b, fisher(first, second))
    if first.n != second.n:
        return Comparison(a, b, left_out="the paper's test needs equal n")
    if first.n == 1 and first != second:
        return Comparison(a, b, left_out="the paper's test needs two trials or more a cell")
    return Comparison(a, b, paper_test(first, second))
