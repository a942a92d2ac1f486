"""Read the stimulus out of a prompt that has the rows of a built-in wording."""

import contextlib
import json
import re
from functools import cache
from typing import Any

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.digest import digest
from semdec_tui.experiment.stimulus import Condition, Stimulus
from semdec_tui.experiment.table import Table
from semdec_tui.experiment.wording import WORDINGS
from semdec_tui.store.imports.tools import text_in
from semdec_tui.store.presets.files import SHIPPED, load_preset
from semdec_tui.text import one_line

_PARTS = {"{glyph}": r"(?P<glyph>[-0-9+×=])", "{symbol}": r"\s?(?P<symbol>\S{1,100}?)\s?"}
_PARTS |= dict.fromkeys("“«", "[“«\"'‘]") | dict.fromkeys("”»", "[”»\"'’]") | {" ": r"\s*"}


def _loosely(template: str) -> str:
    """A pattern that allows for other quotes and spaces, which editors and tools change."""
    parts = re.findall(r"\{\w+\}|.", template.strip())
    return "".join(_PARTS.get(part) or re.escape(part) for part in parts)


_ROWS = {re.compile(_loosely(each.row) + r"[.,;]?(?=\s)") for each in WORDINGS.values()}
_HEADINGS = {_loosely(each.template.splitlines()[-2]) for each in WORDINGS.values()}
_CALCULATION = re.compile(rf"(?:{'|'.join(_HEADINGS)})\s*(.+)")
_TABLE = re.compile(r"Correspondence table\s?:\s*\Z")


def fields_in(prompt: object, system: object) -> dict[str, Any]:
    """The keys of a row. A shipped preset's sentence brings its level and its lures."""
    *earlier, text = _messages(prompt)
    rows = max((list(row.finditer(text)) for row in _ROWS), key=len)
    found = _CALCULATION.search(text, rows[-1].end() if rows else 0)
    if found and not rows and re.fullmatch(r"[-+×=\d\s]+", found[1]):
        return {"sentence": found[1], "calculation": found[1], "condition": Condition.DIGITS}
    if not (rows and found):
        raise SemdecError(
            "its prompt has no table and calculation in a built-in wording: "
            "give “sentence” and “calculation”"
        )
    table, tokens = Table(tuple((row["glyph"], row["symbol"]) for row in rows)), found[1].split()
    if unknown := [token for token in tokens if token not in table.by_symbol]:
        raise SemdecError(f"its prompt's table has no row for “{one_line(unknown[0], 40)}”")
    fields = {
        "sentence": " ".join(tokens),
        "calculation": "".join(table.by_symbol[token] for token in tokens),
        "table": table.symbols,
        "wording": _wording([text_in(system), *earlier], text[: rows[0].start()]),
    }
    # Its last token may be a closing mark, which another operation needed.
    known = _shipped().get(tuple(tokens)) or _shipped().get(tuple(tokens[:-1]))
    return fields | ({"level": known.level, "lures": list(known.lures)} if known else {})


def _messages(prompt: object) -> list[str]:
    """Up to the user's last. A cell, or promptfoo, holds a list of messages as JSON."""
    if isinstance(prompt, str) and prompt.lstrip().startswith("["):
        with contextlib.suppress(ValueError, RecursionError):
            prompt = json.loads(prompt)
    if not isinstance(prompt, list):  # `semdec-tui prompt` puts each message under its role
        return re.split(r"(?m)^\[(?:system|user|assistant)\]\r?$", text_in(prompt))
    messages = [each for each in prompt if isinstance(each, dict)]
    last = max((n for n, each in enumerate(messages) if each.get("role") == "user"), default=-1)
    return [text_in(each.get("content")) for each in messages[: last + 1]] or [""]


def _wording(earlier: list[str], opening: str) -> str:
    """Rows that were asked in different ways stay apart, whatever their line breaks."""
    opening = _TABLE.sub("", opening).replace("first, then calculate", "first, then add")
    words = [text.split() for text in (*filter(str.strip, earlier), opening)]
    for name, wording in WORDINGS.items():
        own = _TABLE.sub("", wording.template.partition("{table}")[0])
        if words == [text.split() for text in (*sum(wording.examples, ()), own)]:
            return name
    return f"wording {digest(words)[:4]}"


@cache
def _shipped() -> dict[tuple[str, ...], Stimulus]:
    return {each.words: each for name in SHIPPED for each in load_preset(name).stimuli}
