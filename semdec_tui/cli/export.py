"""`semdec-tui export`: sessions as a line for each trial."""

import argparse
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from semdec_tui.cli.files import save_asking
from semdec_tui.cli.output import BOM, say, write
from semdec_tui.errors import SemdecError
from semdec_tui.paths import locate
from semdec_tui.reports.formats.data import csv_lines
from semdec_tui.reports.rows import COLUMNS, TrialRow, trial_rows
from semdec_tui.store.sessions.stream import SessionStream
from semdec_tui.text import count, repair


def export(args: argparse.Namespace) -> int:
    if args.excel and args.format == "jsonl":
        raise SemdecError("--excel goes with --format csv")
    streams = [SessionStream(locate(path)) for path in args.sessions]
    for notice in (notice for stream in streams for notice in stream.session.notices):
        say(notice)
    seen: Counter[str] = Counter()

    def rows() -> Iterator[TrialRow]:
        for row in trial_rows(streams):
            seen["follow-ups" if row["follows"] else "trials"] += 1
            seen["no verdict"] += row["verdict"] is None
            seen["unsure"] += row["unsure"]
            seen["overruled"] += row["overruled"]
            yield row

    named_csv = not args.format and args.out and args.out.suffix.lower() == ".csv"
    if args.excel or args.format == "csv" or named_csv:
        lines: Iterable[str] = chain([BOM] if args.excel else [], csv_lines(COLUMNS, rows()))
    else:  # in ASCII, since some readers also end a line at U+2028
        lines = (json.dumps(row, default=str) + "\n" for row in rows())
    if args.out:
        save_asking(args.out, repair("".join(lines)).encode(), "export", args.force)
    else:
        for line in lines:
            write(line)
    kinds = ", ".join(dict.fromkeys(stream.session.kind for stream in streams))
    exported = count(seen["trials"], "trial")
    if seen["follow-ups"]:
        exported += f" and {count(seen['follow-ups'], 'follow-up')}"
    say(
        f"Exported {exported} ({kinds}): {seen['no verdict']:,} with no verdict, "
        f"{seen['unsure']:,} unsure, {seen['overruled']:,} overruled"
    )
    return 0
