"""A report as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable, Iterator

from semdec_tui.reports.lines.chart import chart_lines
from semdec_tui.reports.report import Block, Chart, Entry, Prose, Report, ReportTable
from semdec_tui.terminal.lines import plain

# Markup anywhere; a list marker at the start; and what GitHub turns into links, maths or emoji.
_ACTIVE = re.compile(r"[\\`*_\[\]|~#$!@]|^[-+=]|(?<=\S):(?=\S)|(?<=www)\.")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def render(report: Report) -> str:
    parts = [f"# {escape(report.title)}", escape(report.summary)]
    parts += [f"> {escape(notice)}" for notice in report.notices]
    for section in report.sections:
        parts.append(f"## {section.title}")
        for block in section.blocks:
            parts += [f"### {escape(block.title)}", *_body(block)]
    return "\n\n".join(parts) + "\n"


def escape(text: str) -> str:
    return _NUMBERED.sub(r"\1\\\2", _ACTIVE.sub(r"\\\g<0>", text)).translate(_ENTITIES)


def _body(block: Block) -> Iterator[str]:
    if isinstance(block, Prose):
        yield from map(escape, block.paragraphs)
        return
    if isinstance(block, Chart):
        drawing = "\n".join(map(plain, chart_lines(block, 88)))
        # Longer than any run of backticks in a name, so that nothing can close it early.
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", drawing))])
        yield f"{fence}text\n{drawing}\n{fence}"
    else:
        yield "\n".join(_table(block))
    yield from map(escape, block.notes)


def _table(table: ReportTable) -> Iterator[str]:
    # Markdown has no row that spans a table, so each heading gets a column.
    start = 0 if any(panel.heading for panel in table.panels) else 1
    numbers = len(table.columns) - table.labels
    yield _row(["", *map(escape, table.columns)][start:])
    yield _row(([":--"] * (1 + table.labels) + ["--:"] * numbers)[start:])
    for panel in table.panels:
        for row in panel.rows:
            yield _row([escape(panel.heading), *map(_entry, row)][start:])


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _entry(entry: Entry) -> str:
    text = f"**{escape(entry.text)}**" if entry.strong else escape(entry.text)
    return f"{f'{entry.count} ({text})' if entry.count else text} {entry.interval}".strip()
