"""`semdec-tui export`: a session as a line for each trial."""

import argparse

from semdec_tui.cli.output import say, write, write_json_lines
from semdec_tui.cli.sessions import load
from semdec_tui.reports.formats.spreadsheet import csv_text
from semdec_tui.reports.rows import COLUMNS, trial_rows
from semdec_tui.stats.tally import Tally
from semdec_tui.text import count


def main(args: argparse.Namespace) -> int:
    session = load(args.session)
    rows = trial_rows(session)
    if args.format == "csv":
        write(csv_text(COLUMNS, rows))
    else:
        write_json_lines(rows)
    tally = Tally.of(session.trials)
    say(
        f"Exported {count(len(rows), 'trial')} ({session.kind}): {tally.no_verdict:,} with no "
        f"verdict, {tally.unsure:,} unsure, {tally.overruled:,} overruled"
    )
    return 0
