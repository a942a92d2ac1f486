from hypothesis import given
from hypothesis import strategies as st

from semdec_tui.experiment.timing import TimingLog, ticks


def test_a_tenth_of_a_second_is_one_entry():
    log = TimingLog()
    for note in [(1.21, 0, 2), (1.29, 0, 5), (1.35, 0, 14)]:
        log.note(*note)
    assert str(log) == "12,0,5 1,0,9"


@given(st.dictionaries(st.integers(0, 10**5), st.tuples(*[st.integers(0, 10**6)] * 2)))
def test_lengths_come_back_even_where_text_was_taken_back(lengths):
    log = TimingLog()
    for tenths in sorted(lengths):
        log.note(tenths / 10 + 0.05, *lengths[tenths])
    assert list(ticks(str(log))) == [(tenths / 10, *lengths[tenths]) for tenths in sorted(lengths)]


def test_damaged_entries_are_passed_over():
    assert list(ticks("junk 3,x,1 5,1,2 ,,")) == [(0.5, 1, 2)]
