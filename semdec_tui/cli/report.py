"""`semdec-tui report`: tables, tests and figures from one session or several."""

import argparse
import sys

from rich.console import Console

from semdec_tui.cli.output import say, write
from semdec_tui.cli.sessions import load
from semdec_tui.errors import SemdecError
from semdec_tui.reports import files
from semdec_tui.reports.build import build_report
from semdec_tui.reports.lines.report import show
from semdec_tui.stats.significance import Method
from semdec_tui.text import count


def main(args: argparse.Namespace) -> int:
    format = args.format or files.format_for(args.out)
    if args.paper and format == "csv":
        raise SemdecError("CSV holds your cells alone: drop --paper, or choose another format")
    sessions = [load(path) for path in args.sessions]
    report = build_report(sessions, Method(args.test), with_paper=args.paper)
    if format == "csv":
        for notice in report.notices:  # a table of cells has no place for them
            say(notice)
    if args.out:
        files.save(args.out, files.render(report, format).encode())
        say(f"Saved the report to {args.out}")
    elif format == "table" and sys.stdout.isatty():
        show(report, Console())
    else:
        write(files.render(report, format))
    if args.figures:
        files.save_figures(report, args.figures)
        say(f"Saved {count(len(report.charts), 'figure')} to {args.figures}, as SVG, PNG and PDF")
    return 0
