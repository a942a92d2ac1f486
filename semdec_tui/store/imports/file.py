"""A file of responses that another tool collected: JSON, a sheet or Inspect's log."""

import contextlib
import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.plan import MAX_TRIALS
from semdec_tui.store.imports import tools
from semdec_tui.store.imports.row import KEYS, REQUIRED, ResponseRow, read_row
from semdec_tui.store.typed.fields import meant, text_of
from semdec_tui.store.typed.file import Mistakes, read_text
from semdec_tui.store.typed.sheet import Sheet, column_name
from semdec_tui.text import one_line

MAX_MEGABYTES = 500

Placed = tuple[str, Any]

_MISTAKES_LISTED = 100
# Without these a row still grades, only differently, so a misspelling would pass unseen.
_EASILY_LOST = ("table", "level", "lures", "model", "status", "cut_off", "condition")
# A value starts on a line that is not indented, so that indented objects read as well as lines.
_NEXT_VALUE = re.compile(r"\n(?=[^\s\]}]|[ \t]+\{.*\}\r?$)", re.MULTILINE)
_BETWEEN = " \t\r\n,\ufeff"  # files that were joined have byte-order marks in the middle
_JSON_START = re.compile(r"\s*(?:\{|\[\s*[{\]])")


class ResponseFile(NamedTuple):
    rows: list[ResponseRow]
    notices: list[str]


def read_responses(path: Path, requests: Path | None = None) -> ResponseFile:
    """Every row, or an error that names each bad one."""
    asked = _requests(requests) if requests else {}
    rows: list[ResponseRow] = []
    file = path.resolve()
    with Mistakes(path, _MISTAKES_LISTED) as mistakes:
        records = list(islice(_records(path, mistakes), MAX_TRIALS + 1))
        if len(records) > MAX_TRIALS:
            raise SemdecError(f"{path} is over the limit of {MAX_TRIALS:,} rows: split it")
        for place, record in records:
            if tools.is_request(record):
                raise SemdecError(f"{path} is a batch's input: give it as --requests, with results")
            with mistakes.at(place):
                if not isinstance(record, dict):
                    raise SemdecError(f"it is not a JSON object with {', '.join(REQUIRED)}")
                rows.append(read_row(_respelled(tools.as_row(record, asked)), file))
    if not rows:
        raise SemdecError(f"{path} has no rows to grade")
    _check_wordings(rows, path)
    return ResponseFile(rows, _near_misses(rows, path))


def _requests(path: Path) -> dict[str, Any]:
    with Mistakes(path, _MISTAKES_LISTED) as mistakes:
        records = [record for _, record in _records(path, mistakes)]
    if not (records and all(map(tools.is_request, records))):
        raise SemdecError(f"{path} is not a batch's input, whose lines have custom_id and body")
    return {str(record["custom_id"]): record for record in records}


def _records(path: Path, mistakes: Mistakes) -> Iterator[Placed]:
    is_log = path.suffix.lower() == ".eval"
    text = "" if is_log else read_text(path, "a file of responses", MAX_MEGABYTES)
    if is_log:
        yield from _placed(tools.inspect_log(path, MAX_MEGABYTES * 1000**2), 1)
    elif _JSON_START.match(text) or path.suffix.lower() in (".jsonl", ".ndjson", ".json"):
        yield from _json_records(text, mistakes)
    elif sheet := Sheet.find(text, KEYS):
        for key in ("response",) if "prompt" in sheet.columns else REQUIRED:
            if key not in sheet.columns:
                near = [name for name in sheet.columns if name not in KEYS and meant(name, [key])]
                hint = f": is “{one_line(near[0], 40)}” meant to be it?" if near else ""
                raise SemdecError(
                    f"{path}, row {sheet.header_row}: the header has no column “{key}”{hint}"
                )
        yield from ((row.place, row.cells) for row in sheet.rows(mistakes))
    elif text.strip():
        raise SemdecError(
            f"{path} is neither JSON Lines nor CSV with the columns {', '.join(REQUIRED)}"
        )


def _json_records(text: str, mistakes: Mistakes) -> Iterator[Placed]:
    """One document, or else value after value."""
    loads = partial(json.loads, parse_constant=lambda _: None)  # pandas writes NaN for no value
    with contextlib.suppress(ValueError, RecursionError):
        document = loads(text)
        yield from _placed(document, 1)
        return
    line = 1
    for value in [text] if text.lstrip().startswith("[") else _NEXT_VALUE.split(text):
        try:
            if value.strip(_BETWEEN):
                yield from _placed(loads(value.strip(_BETWEEN)), line)
        except json.JSONDecodeError as error:
            cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
            mistakes.add(f"line {line + error.lineno - 1}", f"it is not valid JSON: {cause}")
        except (ValueError, RecursionError):
            mistakes.add(f"line {line}", "it is nested too deeply, or holds too long a number")
        line += value.count("\n") + 1


def _placed(value: object, line: int) -> Iterator[Placed]:
    if (rows := tools.rows_in(value)) is None:
        yield f"line {line}", value
    yield from ((f"row {number}", row) for number, row in enumerate(rows or (), 1))


def _respelled(record: dict[str, Any]) -> dict[str, Any]:
    """Known keys in their own spelling, unless the row has that key as well."""
    respelled: dict[str, Any] = {}
    for key, value in record.items():
        name = key if key in KEYS else column_name(key, KEYS)
        known = name in KEYS and name not in record and name not in respelled
        respelled[name if known else key] = value
    return respelled


def _check_wordings(rows: list[ResponseRow], path: Path) -> None:
    """A column `wording` must tell apart the same rows as their prompts do."""
    names: dict[str, str] = {}
    prompts: dict[str, str] = {}
    for row in rows:
        if not row.wording_sent:
            continue
        label = text_of(row.own, "wording").strip() or row.wording_sent
        if (other := names.setdefault(row.wording_sent, label)) != label:
            raise SemdecError(
                f"{path}: rows with the same prompt have the wordings “{one_line(other, 40)}” and "
                f"“{one_line(label, 40)}”: give what differed as “system”, or rename the column "
                "if it means something else"
            )
        if prompts.setdefault(row.wording, row.wording_sent) != row.wording_sent:
            raise SemdecError(
                f"{path}: rows with the wording “{one_line(label, 40)}” have prompts in different "
                "words: give each its own name, or rename the column if it means something else"
            )


def _near_misses(rows: list[ResponseRow], path: Path) -> list[str]:
    keys = dict.fromkeys(key for row in rows for key in row.own)
    absent = [key for key in _EASILY_LOST if key not in keys]
    return [
        f"{path}: “{one_line(key, 40)}” is passed through and not read: did you mean “{guess}”?"
        for key in keys
        if key not in KEYS and (guess := meant(key, absent))
    ]
