"""The bytes of a session file: TOML records, each ended by a marker line."""

import re
from collections.abc import Mapping
from typing import Any

import tomli_w

from semdec_tui.text import repair

FORMAT = "semdec-tui session"
VERSION = 4
MAX_SESSION_BYTES = 1024**3

StoredRecord = dict[str, Any]

_MARKER = "# end"
_MARKER_LINE = re.compile(rb"\n# end[ \t]*\r?(?:\n|\Z)")


def encode_record(kind: str, fields: Mapping[str, Any]) -> bytes:
    """A record under its own `[[kind]]` line, or the header if `kind` is empty."""
    texts: list[str] = []
    table = _storable(fields, texts)
    # Multi-line strings read better, but they lose the \r of \r\n and could forge a marker.
    multiline = not any("\r" in text or _MARKER in text for text in texts)
    if kind:
        body = tomli_w.dumps({kind: table}, multiline_strings=multiline)
        body = f"\n[[{kind}]]" + body.removeprefix(f"[{kind}]")
    else:
        body = tomli_w.dumps(table, multiline_strings=multiline)
    return f"{body}{_MARKER}\n".encode()


def text_in(record: StoredRecord, key: str) -> str:
    if not isinstance(value := record.get(key, ""), str):
        raise ValueError(f"“{key}” must be text")
    return value


def version_digit(data: bytes | bytearray) -> int | None:
    """Where the header's version lies."""
    found = re.search(rb"(?m)^\s*[\"']?version[\"']?\s*=\s*(\d)\b", data)
    return found.start(1) if found else None


def is_marker(line: bytes) -> bool:
    return line.startswith(b"#") and _MARKER_LINE.fullmatch(b"\n" + line) is not None


def whole_length(data: bytes) -> int:
    """How many bytes the whole records take. Anything after them is a torn record."""
    end = len(data)
    while (end := data.rfind(b"\n" + _MARKER.encode(), 0, end)) >= 0:
        if marker := _MARKER_LINE.match(data, end):
            return marker.end()
    return 0


def _storable(value: Any, texts: list[str]) -> Any:
    """TOML has no null and no lone surrogate. Collects every string in `texts`."""
    if isinstance(value, str):
        texts.append(repair(str(value)))
        return texts[-1]
    if isinstance(value, Mapping):
        return {repair(k): _storable(v, texts) for k, v in value.items() if v is not None}
    if isinstance(value, list | tuple):
        return [_storable(item, texts) for item in value if item is not None]
    return value
