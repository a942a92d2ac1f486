"""`semdec-tui export`: sessions as a line for each trial."""

import argparse
from collections import Counter
from collections.abc import Iterator

from semdec_tui.cli.output import BOM, say, write, write_json_lines
from semdec_tui.errors import SemdecError
from semdec_tui.paths import locate
from semdec_tui.reports.formats.spreadsheet import csv_lines
from semdec_tui.reports.rows import COLUMNS, Value, trial_rows
from semdec_tui.store.sessions.stream import SessionStream
from semdec_tui.text import count


def main(args: argparse.Namespace) -> int:
    if args.excel and args.format == "jsonl":
        raise SemdecError("--excel goes with --format csv")
    streams = [SessionStream(locate(path)) for path in args.sessions]
    for notice in (notice for stream in streams for notice in stream.session.notices):
        say(notice)
    seen: Counter[str] = Counter()

    def rows() -> Iterator[dict[str, Value]]:
        for row in trial_rows(streams):
            flags = ("unsure", "overruled")
            seen.update(["all", *(["none"] * (not row["verdict"])), *filter(row.get, flags)])
            yield row

    if args.excel or args.format == "csv":
        write(BOM * args.excel)
        for line in csv_lines(COLUMNS, rows()):
            write(line)
    else:
        write_json_lines(rows())
    kinds = ", ".join(dict.fromkeys(stream.session.kind for stream in streams))
    say(
        f"Exported {count(seen['all'], 'trial')} ({kinds}): {seen['none']:,} with no "
        f"verdict, {seen['unsure']:,} unsure, {seen['overruled']:,} overruled"
    )
    return 0
