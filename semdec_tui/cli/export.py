"""`semdec-tui export`: a session as a line for each trial."""

import argparse
from collections import Counter
from collections.abc import Iterator

from semdec_tui.cli.output import say, write, write_json_lines
from semdec_tui.paths import locate
from semdec_tui.reports.formats.spreadsheet import csv_lines
from semdec_tui.reports.rows import COLUMNS, Scalar, trial_row
from semdec_tui.store.sessions.stream import SessionStream
from semdec_tui.text import count


def main(args: argparse.Namespace) -> int:
    stream = SessionStream(locate(args.session))
    for notice in stream.session.notices:
        say(notice)
    seen: Counter[str] = Counter()

    def rows() -> Iterator[dict[str, Scalar]]:
        for trial in stream:
            seen.update(all=1, none=not trial.verdict, unsure=trial.unsure, other=trial.overruled)
            yield trial_row(trial, stream.session)

    if args.format == "csv":
        for line in csv_lines(COLUMNS, rows()):
            write(line)
    else:
        write_json_lines(rows())
    say(
        f"Exported {count(seen['all'], 'trial')} ({stream.session.kind}): {seen['none']:,} with no "
        f"verdict, {seen['unsure']:,} unsure, {seen['other']:,} overruled"
    )
    return 0
