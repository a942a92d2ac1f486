import pytest
from hypothesis import given
from hypothesis import strategies as st

from semdec_tui.experiment.stimulus import Condition
from semdec_tui.stats.scope import TallyRow
from semdec_tui.stats.tally import Tally
from semdec_tui.terminal.lines import plain, width_of
from semdec_tui.terminal.look import SIGNS, verdict_bar
from semdec_tui.tui.widgets.tally_tables import tally_lines

COUNTS = st.integers(0, 3) | st.integers(0, 5000)


@given(COUNTS, COUNTS, COUNTS, COUNTS, st.integers(4, 60))
def test_a_bar_fills_its_length_and_signs_every_verdict(right, wrong, confused, fooled, length):
    tally = Tally(right + wrong, right, confused, fooled)
    bar = plain(verdict_bar(tally, length))
    assert len(bar) == length
    assert [v for v, sign in SIGNS.items() if sign in bar] == [
        verdict for verdict, number in tally.by_verdict.items() if number
    ]


@pytest.mark.parametrize("name", ["a", "openrouter/a-very-long-name-of-a-model (thinking=on)"])
@pytest.mark.parametrize("models", [1, 6])
def test_the_tally_gives_rtc_and_its_parts_at_every_width(name, models):
    rows = [TallyRow(name, Condition.SENTENCE, Tally(120, 107, 2, 31))] * models
    for width in range(44, 200):
        (heading, first, *rest), _ = tally_lines(rows, width, most_rows=4)
        assert "RtC" in plain(heading) and "RtS" in plain(heading)
        assert "120 107 13 2 31 153" in " ".join(plain(first).split())
        assert max(map(width_of, (heading, first, *rest))) <= width
