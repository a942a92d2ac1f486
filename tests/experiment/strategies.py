"""Sentences that are known to fit, because each is spelled from an addition."""

from hypothesis import strategies as st

from semdec_tui.experiment.fit import fit
from semdec_tui.experiment.stimulus import LEVELS
from semdec_tui.experiment.table import DIGITS

_SYMBOLS = "the The cat dog anchor studio 1 7 0 42 + = , . ? été 猫 кот b c"


@st.composite
def sentences(draw):
    symbols = dict(zip(DIGITS + "+=", draw(st.permutations(_SYMBOLS.split())), strict=False))
    left, right = draw(st.integers(1, 10**9)), draw(st.integers(1, 10**9))
    return tuple(symbols[glyph] for glyph in f"{left}+{right}=")


def stimuli():
    return st.builds(
        lambda tokens, level: fit(tokens, level=level, lures=["Paris"]),
        sentences(),
        st.sampled_from(list(LEVELS)),
    )
