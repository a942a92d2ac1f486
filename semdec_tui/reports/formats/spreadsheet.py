"""CSV in which a spreadsheet finds no formula."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from semdec_tui.text import FORMULA


def csv_text(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    text = io.StringIO()
    text.write(",".join(columns) + "\r\n")
    # All text is quoted, or a spreadsheet that splits at semicolons could find a formula inside.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_inert(row[column]) for column in columns] for row in rows)
    return text.getvalue()


def _inert(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value
