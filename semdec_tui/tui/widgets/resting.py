"""What a finished pane shows of a text that it cannot hold: the end, and never half a table."""

from collections.abc import Sequence
from itertools import accumulate

from semdec_tui.terminal.lines import Line, Piece
from semdec_tui.text import count
from semdec_tui.tui.widgets.turn import PaneTurn, Passage

_LEAST_HEIGHT_FOR_A_SIGN = 5  # that there is more above
_LEAST_LINES_IN_A_LIST = 3


def resting_rows(turns: Sequence[PaneTurn], top: int, height: int, width: int) -> list[int | Line]:
    """For each line of the pane, the number of a row, or the sign that there is more above."""
    if height < _LEAST_HEIGHT_FOR_A_SIGN:
        first = _first_whole_row(turns, top)
        return [*range(first, first + height)]
    first = _first_whole_row(turns, top + 1)
    words = f"↑ {count(first, 'more line')}"
    sign = [Piece(words if len(words) <= width else f"↑ {first:,} more", "dim")]
    return [sign, *range(first, first + height)]


def _first_whole_row(turns: Sequence[PaneTurn], row: int) -> int:
    """This row or, from inside a table or a list, the one after it."""
    for turn, start in zip(turns, accumulate(map(len, turns), initial=0), strict=False):
        answer, first = turn.rows.answer, start + turn.answer_row
        if first <= row < first + len(answer):
            last = len(answer) - 1
            if turn.evidence_row is not None and turn.evidence_row >= row - first:
                last = turn.evidence_row  # which must stay in sight
            return first + _after_a_table(answer, _after_a_list(answer, row - first, last), last)
    return row


def _after_a_list(answer: Passage, row: int, last: int) -> int:
    """A list is several lines with no blank one between them."""
    text, start = answer.text, answer.starts[row]
    before, after = text.rfind("\n\n", 0, start), text.find("\n\n", max(0, start - 1))
    opening = 0 if before < 0 else before + 2
    is_a_list = after >= 0 and text.count("\n", opening, after) + 1 >= _LEAST_LINES_IN_A_LIST
    if is_a_list and opening < start and answer.row_at(after + 2) <= last:
        return answer.row_at(after + 2)
    return row


def _after_a_table(answer: Passage, row: int, last: int) -> int:
    """For one that no blank line sets apart."""

    def has_cells(row: int) -> bool:
        _, text = answer.row(row)
        return "│" in text or text.startswith("|")

    while 0 < row < last and has_cells(row) and has_cells(row - 1):
        row += 1
    return row
