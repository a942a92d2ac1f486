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
from semdec_tui.experiment.wording import WORDINGS, Wording
from semdec_tui.store.imports.message import text_in
from semdec_tui.store.presets.files import SHIPPED, load_preset
from semdec_tui.text import one_line

_PARTS = {"{glyph}": r"(?P<glyph>[-0-9+×=])", "{symbol}": r"\s?(?P<symbol>\S{1,100}?)\s?"}
_PARTS |= dict.fromkeys("“«", "[“«\"'‘]") | dict.fromkeys("”»", "[”»\"'’]") | {" ": r"\s*"}


def _loosely(template: str) -> str:
    """A pattern that allows for other quotes and spaces, which editors and tools change."""
    parts = re.findall(r"\{\w+\}|.", template.strip())
    return "".join(_PARTS.get(part) or re.escape(part) for part in parts)


_ROWS = {each.row: re.compile(_loosely(each.row) + r"[.,;]?(?=\s)") for each in WORDINGS.values()}
_HEADINGS = {_loosely(each.template.splitlines()[-2]) for each in WORDINGS.values()}
_CALCULATION = re.compile(rf"(?:{'|'.join(_HEADINGS)})\s*(.+)")
_TABLE = re.compile(r"Correspondence table\s?:\s*\Z")


def fields_in(prompt: object, system: object) -> dict[str, Any]:
    """The keys of a row. An included preset's sentence brings its level and its lures."""
    *earlier, text = _messages(prompt)
    layouts = {layout: list(pattern.finditer(text)) for layout, pattern in _ROWS.items()}
    layout, rows = max(layouts.items(), key=lambda each: len(each[1]))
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
    around = text[: rows[0].start()], text[rows[-1].end() : found.start(1)], text[found.end() :]
    fields = {
        "sentence": " ".join(tokens),
        "calculation": "".join(table.by_symbol[token] for token in tokens),
        "table": table.symbols,
        "wording": _wording_name(_outline([text_in(system), *earlier], layout, *around)),
    }
    # Its last token may be a closing mark, which another operation needed.
    known = _included().get(tuple(tokens)) or _included().get(tuple(tokens[:-1]))
    return fields | ({"level": known.level, "lures": list(known.lures)} if known else {})


def wording_in(prompt: object, system: object) -> str:
    """Empty where the row does not show how it was asked."""
    with contextlib.suppress(SemdecError):
        return str(fields_in(prompt, system).get("wording", ""))
    return ""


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


def _outline(earlier: list[str], layout: str, opening: str, middle: str, end: str) -> list[object]:
    """All of a prompt but its table and its sentence, whatever its line breaks."""
    opening = _TABLE.sub("", opening).replace("first, then calculate", "first, then add")
    words = [text.split() for text in (*filter(str.strip, earlier), opening)]
    return [words, layout, re.findall(r"\w+", middle), end.split()]


def _outline_of(wording: Wording) -> list[object]:
    around = re.split(r"\{table\}|\{calculation\}", wording.template)
    return _outline([*sum(wording.examples, ())], wording.row, *around)


def _wording_name(outline: list[object]) -> str:
    """Rows that were asked in different ways stay apart."""
    built_in = (name for name, wording in WORDINGS.items() if _outline_of(wording) == outline)
    return next(built_in, f"wording {digest(outline)[:4]}")


@cache
def _included() -> dict[tuple[str, ...], Stimulus]:
    return {each.words: each for name in SHIPPED for each in load_preset(name).stimuli}
