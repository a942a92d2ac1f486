"""Read the stimulus out of a prompt in the paper's wording, or one with the same table."""

import contextlib
import json
import re
from functools import cache
from typing import Any

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.digest import digest
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.table import GLYPHS
from semdec_tui.experiment.wording import WORDINGS
from semdec_tui.store.imports.tools import text_in
from semdec_tui.store.presets.files import SHIPPED, load_preset
from semdec_tui.text import one_line

_ROW = re.compile(r"""([0-9+=]) is represented by\s*[“"'‘]\s?(\S{1,100}?)\s?[”"'’][.,;]?(?=\s)""")
_CALCULATION = re.compile(r"\bCalculation\s?:\s*(.+)")
_TABLE = re.compile(r"Correspondence table\s?:\s*\Z")


def fields_in(prompt: object, system: object) -> dict[str, Any]:
    """The keys of a row. A shipped preset's sentence brings its level and its lures."""
    *earlier, text = _messages(prompt)
    rows = list(_ROW.finditer(text))
    found = _CALCULATION.search(text, rows[-1].end() if rows else 0)
    if not (rows and found):
        raise SemdecError(
            "its prompt has no table and calculation in the paper's wording: "
            "give “sentence” and “calculation”"
        )
    table, tokens = {row[1]: row[2] for row in rows}, found[1].split()
    glyphs = {symbol: glyph for glyph, symbol in table.items()}
    if unknown := [token for token in tokens if token not in glyphs]:
        raise SemdecError(f"its prompt's table has no row for “{one_line(unknown[0], 40)}”")
    fields = {
        "sentence": " ".join(tokens),
        "calculation": "".join(glyphs[token] for token in tokens),
        "table": {glyph: symbol for glyph, symbol in table.items() if glyph in GLYPHS},
        "wording": _wording([*filter(None, [text_in(system)]), *earlier], text[: rows[0].start()]),
    }
    known = _shipped().get(" ".join(tokens))
    return fields | ({"level": known.level, "lures": list(known.lures)} if known else {})


def _messages(prompt: object) -> list[str]:
    """Up to the user's last. A cell, or promptfoo, holds a list of messages as JSON."""
    if isinstance(prompt, str) and prompt.lstrip().startswith("["):
        with contextlib.suppress(ValueError, RecursionError):
            prompt = json.loads(prompt)
    if not isinstance(prompt, list):
        return [text_in(prompt)]
    messages = [each for each in prompt if isinstance(each, dict)]
    last = max((n for n, each in enumerate(messages) if each.get("role") == "user"), default=-1)
    return [text_in(each.get("content")) for each in messages[: last + 1]] or [""]


def _wording(earlier: list[str], opening: str) -> str:
    """Rows that were asked in different ways stay apart, whatever their line breaks."""
    words = [text.split() for text in (*earlier, _TABLE.sub("", opening))]
    for name, wording in WORDINGS.items():
        known = (
            *(text for pair in wording.examples for text in pair),
            _TABLE.sub("", wording.template.partition("{table}")[0]),
        )
        if words == [text.split() for text in known]:
            return name
    return f"wording {digest(words)[:4]}"


@cache
def _shipped() -> dict[str, Stimulus]:
    return {each.sentence: each for name in SHIPPED for each in load_preset(name).stimuli}
