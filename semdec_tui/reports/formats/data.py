"""A report's numbers for programs: one JSON object, or its cells as CSV."""

import json

from semdec_tui.reports.formats.spreadsheet import csv_lines
from semdec_tui.reports.report import Report
from semdec_tui.reports.sections import counts, overview


def render_json(report: Report) -> str:
    document = {"title": report.title, "notices": report.notices} | overview.data(report.results)
    for data in dict.fromkeys(topic.data for topic in report.topics.values()):
        document |= data(report.results)
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def render_csv(report: Report) -> str:
    return "".join(csv_lines(counts.COLUMNS, counts.cells(report.results)))
