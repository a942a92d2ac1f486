"""The keys and values of an entry: a TOML table, a JSON object or a row of a sheet.

Messages name keys and never values, because a value in the config may be a secret.
"""

import difflib
import re
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from semdec_tui.errors import SemdecError
from semdec_tui.text import one_line

Fields = Mapping[str, Any]


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    try:
        document = tomllib.loads(text)
    except RecursionError as error:
        raise SemdecError(f"{path} is not valid TOML: it is nested too deeply") from error
    except ValueError as error:
        raise SemdecError(
            f"{path} is not valid TOML: {one_line(str(error), 200)}{_toml_hint(text, str(error))}"
        ) from error
    if has_huge_number(document):
        raise SemdecError(f"{path} is not valid TOML: a number in it is too large")
    return document


def has_huge_number(value: object) -> bool:
    """TOML's numbers have 64 bits. tomllib reads longer ones, which Python refuses to print."""
    if isinstance(value, dict | list):
        return any(map(has_huge_number, value.values() if isinstance(value, dict) else value))
    return isinstance(value, int) and value.bit_length() > 1000


def _toml_hint(text: str, error: str) -> str:
    place = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(place[1]) - 1 if place else -1]
    if re.search(r"\r.", line):
        return ": save it with LF or CRLF line ends"
    if line.startswith("```"):
        return ": remove the ``` lines"
    if re.search(r"[^\S \t\r]", line):
        return ": that line has a no-break or other unusual space; type a plain one"
    if re.search(r"[=\[]\s*[“”„‘’]", line):
        return ': put text in straight quotes ("), not curly ones'
    if "overwrite" not in error and re.match(r"[^=]*=\s*[^\s\"'\[{]", line):
        return ': text needs quotes, as in key = "text"'
    return ""


def plain_key(key: str) -> str:
    """Both "Cut off" and "cut-off" are `cut_off`."""
    return re.sub(r"[\s-]+", "_", key.strip().lower())


def meant(key: str, known: Collection[str], likeness: float = 0.75) -> str | None:
    """The known key that this one looks like a misspelling of."""
    return next(iter(difflib.get_close_matches(plain_key(key)[:100], known, 1, likeness)), None)


def check_keys(entry: Fields, known: Collection[str], advice: str = "") -> None:
    causes = []
    for key in entry:
        if key not in known:
            guess = meant(key, known, 0.7)
            hint = f"did you mean “{guess}”?" if guess else f"use {', '.join(known)}{advice}"
            causes.append(f"unknown key “{one_line(key, 40)}” ({hint})")
    if causes:
        raise SemdecError("; ".join(causes))


def as_text(value: object, key: str) -> str:
    """A number counts as text, since a level, a lure or a response may be one."""
    if isinstance(value, str):
        return value
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(value).removesuffix(".0")
    raise SemdecError(f"“{key}” must be text")


def text_of(entry: Fields, key: str) -> str:
    """Empty where the key is missing or null."""
    return "" if entry.get(key) is None else as_text(entry[key], key)


def whole_text(entry: Fields, key: str) -> str:
    """A spreadsheet may show 3 as 3.00 or 3,0."""
    return re.sub(r"(?<=\d)[.,]0+$", "", text_of(entry, key).strip())


def table_of(entry: Fields, key: str) -> dict[str, Any]:
    table = entry.get(key, {})
    if not isinstance(table, dict):
        raise SemdecError(f"“{key}” must be a table of keys and values")
    return table
