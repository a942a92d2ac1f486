"""A report as lines for a terminal. The Results screen shows the same lines."""

from collections.abc import Iterator

from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from semdec_tui.reports.lines.chart import chart_lines
from semdec_tui.reports.lines.table import table_lines
from semdec_tui.reports.report import CURVE_COLOURS, Block, Prose, Report, ReportTable, Section
from semdec_tui.terminal.lines import Line, Piece, paragraph, plain, wrapped
from semdec_tui.terminal.look import DOUBT, LOOKS

WIDEST = 110  # beyond this, prose is hard to read and a row hard to follow
VERDICT_STYLES = {verdict.value: Style(color=look.colour) for verdict, look in LOOKS.items()}
VERDICT_STYLES["warning"] = Style(color=DOUBT)
_STYLES = VERDICT_STYLES | {
    **{colour: Style(color=colour) for colour in CURVE_COLOURS},
    "title": Style(bold=True, underline=True),
    "heading": Style(bold=True, color="cyan"),
    "dim": Style(dim=True),
    "rule": Style(dim=True),
    "bold": Style(bold=True),
    "strong": Style(bold=True),
    "notice": Style(color="yellow"),
    "estimate": Style(color="cyan"),
}


def render(report: Report, width: int = 80) -> str:
    return "".join(plain(line) + "\n" for line in _report_lines(report, width))


def show(report: Report, console: Console) -> None:
    segments = []
    for line in _report_lines(report, min(console.width, WIDEST)):
        segments += [*(Segment(span.text, _STYLES.get(span.role)) for span in line), Segment.line()]
    console.print(Segments(segments), end="", crop=False)


def overview_lines(report: Report, width: int) -> Iterator[Line]:
    yield from paragraph(report.summary, width)
    for notice in report.notices:
        for number, text in enumerate(wrapped(notice, width - 2)):
            yield [Piece(("  " if number else "! ") + text, "notice")]


def section_lines(section: Section, width: int) -> Iterator[Line]:
    for number, block in enumerate(section.blocks):
        if number:
            yield []
        yield from paragraph(block.title, width, "title")
        yield from _body(block, width)


def _report_lines(report: Report, width: int) -> Iterator[Line]:
    yield from paragraph(report.title, width, "title")
    yield from overview_lines(report, width)
    for section in report.sections:
        yield []
        yield [Piece(f"══ {section.title} ".ljust(width, "═"), "heading")]
        yield []
        yield from section_lines(section, width)


def _body(block: Block, width: int) -> Iterator[Line]:
    if isinstance(block, Prose):
        for number, text in enumerate(block.paragraphs):
            if block.tight:
                lines = enumerate(wrapped(text, width - 2))
                yield from ([Piece("  " if n else "• ", "dim"), Piece(line)] for n, line in lines)
            else:
                if number:
                    yield []
                yield from paragraph(text, width)
        return
    yield from (
        table_lines(block, width) if isinstance(block, ReportTable) else chart_lines(block, width)
    )
    for note in block.notes:
        yield from paragraph(note, width, "dim")
