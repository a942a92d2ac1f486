from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from semdec_tui.tui.widgets.wrapping import TAB, Wrapped

pieces = st.lists(st.text("ab \n\t漢é", max_size=12), max_size=20)


@given(pieces, st.integers(4, 20))
def test_wrapping_as_text_arrives_is_the_same_as_wrapping_it_whole(pieces, width):
    growing, whole, text = Wrapped(), Wrapped(), ""
    for piece in pieces:
        growing.update(text := text + piece, width)
    whole.update(text, width)
    assert growing.starts == whole.starts
    rows = [whole.row(index)[1] for index in range(len(whole))]
    assert "".join(rows) == text.replace("\n", "")
    assert all(cell_len(row.rstrip(" ").replace("\t", TAB)) <= width for row in rows)
