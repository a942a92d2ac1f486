"""The reports of the included recordings, and one exported trial, as they were last reviewed.

After a change that is meant: SEMDEC_TUI_REWRITE=1 pytest tests/reports/test_golden.py
"""

import json
import os
from pathlib import Path

import pytest

import semdec_tui
from semdec_tui import paths

GOLDEN = Path(__file__).parents[1] / "golden"
MOST_ROWS = 40  # of one list

included = pytest.mark.parametrize("path", paths.shipped_recordings(), ids=lambda path: path.stem)


def check(name, text):
    if os.environ.get("SEMDEC_TUI_REWRITE"):
        (GOLDEN / name).write_text(text, "utf-8")
    assert text == (GOLDEN / name).read_text("utf-8")


def lines(key, value):
    """A line for each row, under one that names its keys, so that a difference is easy to read."""
    if isinstance(value, list) and value and all(isinstance(row, dict) for row in value):
        yield f"{key}: {len(value)} rows of {' '.join(value[0])}\n"
        for row in value[:: -(-len(value) // MOST_ROWS)]:
            nested = [name for name, part in row.items() if len(json.dumps(part)) > 1000]
            flat = [part for name, part in row.items() if name not in nested]
            yield f"  {json.dumps(flat, ensure_ascii=False)}\n"
            yield from (line for name in nested for line in lines(f"{key}.{name}", row[name]))
    else:
        yield f"{key}: {json.dumps(value, ensure_ascii=False)}\n"


@included
def test_the_text_report(cli, path):
    check(f"{path.stem}.txt", cli("report", path).out)


@included
def test_the_json_report(cli, path):
    out = cli("report", path, "--format", "json").out
    assert json.loads(out) == semdec_tui.report(path)
    # Rounded, since the last digits of a float differ between platforms.
    document = json.loads(out, parse_float=lambda text: round(float(text), 4) + 0.0)
    rows = (line for key in sorted(document) for line in lines(key, document[key]))
    check(f"{path.stem}.json.txt", "".join(rows))


def test_every_key_of_an_exported_trial():
    rows = semdec_tui.load(Path(__file__).parents[1] / "store" / "sessions" / "version-2.toml")
    row = next(row for row in rows if row["verdict"])
    check("export.json", json.dumps(row, indent=1, ensure_ascii=False) + "\n")
