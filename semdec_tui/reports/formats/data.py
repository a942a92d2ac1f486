"""Numbers for programs: a report as JSON, and CSV in which a spreadsheet finds no formula."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

from semdec_tui.reports.report import Report
from semdec_tui.reports.sections import counts, overview
from semdec_tui.text import FORMULA


def render_json(report: Report) -> str:
    document = {"title": report.title, "notices": report.notices} | overview.data(report.results)
    for data in dict.fromkeys(recipe.data for recipe in report.recipes.values()):
        document |= data(report.results)
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def render_csv(report: Report) -> str:
    return "".join(csv_lines(counts.COLUMNS, counts.cells(report.results)))


def csv_lines(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> Iterator[str]:
    yield ",".join(columns) + "\r\n"
    for row in rows:
        line = io.StringIO()
        # All text is quoted, or a spreadsheet that splits at semicolons could find a formula.
        csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(_inert(row[c]) for c in columns)
        yield line.getvalue()


def _inert(value: object) -> object:
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value
