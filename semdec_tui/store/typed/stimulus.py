"""The fields of a stimulus that presets and imported responses share."""

import ast
import contextlib
import json
import unicodedata
from typing import Any

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Calculation, plain_glyphs
from semdec_tui.experiment.stimulus import CUSTOM, parse_level, split_lures
from semdec_tui.experiment.table import GLYPHS, Row, Table
from semdec_tui.store.typed.fields import Fields, as_text, plain_key, text_of, whole_text
from semdec_tui.text import one_line

MAX_SENTENCE = 25_000  # characters: room for the longest calculation in the longest symbols
_MAX_NESTED = 100_000

# What a report compares, beside a stimulus's own facts, with the flag that sets each.
SET_BY_A_RUN = {
    "model": "--model",
    "wording": "--wording",
    "draws": "--fresh",
    "thinking": "--thinking",
    "temperature": "--param",
    "top_p": "--param",
    "max_tokens": "--max-tokens",
    "seed": "--seed",
    "follow_up": "--follow-up",
}
_FACTORS = {*SET_BY_A_RUN, "condition", "level", "operation", "terms"}


def read_sentence(entry: Fields) -> str:
    sentence = text_of(entry, "sentence").strip()
    if len(sentence) > MAX_SENTENCE:
        raise SemdecError(f"the sentence is over the limit of {MAX_SENTENCE:,} characters")
    return sentence


def read_level(entry: Fields) -> str:
    return parse_level(whole_text(entry, "level") or CUSTOM)


def read_calculation(entry: Fields) -> Calculation | None:
    text = text_of(entry, "calculation").strip()
    return Calculation.parse(text) if text else None


def read_lures(entry: Fields) -> tuple[str, ...]:
    """A list, or text with its lures apart."""
    lures = nested(entry, "lures")
    if not isinstance(lures, list):
        lures = split_lures(text_of(entry, "lures"))
    return tuple(lure for item in lures if (lure := as_text(item, "lures")).strip())


def read_rows(entry: Fields, key: str) -> list[Row]:
    """From a table of each glyph's symbol, or list of symbols, in the order given."""
    symbols = nested(entry, key) or {}
    if not isinstance(symbols, dict):
        raise SemdecError(f"“{key}” must map digits and signs to symbols, such as 9 to “studio”")
    rows = []
    for typed, own in symbols.items():
        if (glyph := plain_glyphs(str(typed))) not in set(GLYPHS):
            raise SemdecError(
                f"“{key}” has the key “{one_line(str(typed), 20)}”, which is no glyph: "
                "its keys are 0 to 9, +, -, × and =, and its values are the symbols"
            )
        rows += [(glyph, as_text(each, key)) for each in (own if type(own) is list else [own])]
    return rows


def read_tags(entry: Fields) -> tuple[tuple[str, str], ...]:
    tags = nested(entry, "tags")
    if not isinstance(tags, dict | None):
        raise SemdecError('write tags as { language = "French" }')
    return tuple((_tag_name(str(name)), str(value)) for name, value in (tags or {}).items())


def _tag_name(name: str) -> str:
    """Under a factor's name, it would be reported as an effect of something that was never sent."""
    return f"tag:{name}" if plain_key(name) in _FACTORS else name


def checked(table: Table) -> Table:
    if problems := table.problems():
        raise SemdecError(f"in the table, {next(iter(problems.values()))}")
    return table


def spelling(sentence: str, calculation: Calculation, table: Table) -> tuple[str, ...]:
    """The symbol at each glyph. The table has the last word on spacing and case, and no more."""
    if [table.by_symbol.get(word) for word in sentence.split()] == list(calculation.glyphs):
        return tuple(sentence.split())
    letters = _letters(sentence)
    # By how far into the sentence they reach: of two symbols, one may be the start of the other.
    starts: dict[int, tuple[str, ...]] = {0: ()}
    for glyph in calculation.glyphs:
        starts = {
            place + len(_letters(symbol)): (*words, symbol)
            for place, words in starts.items()
            for symbol in table.by_glyph.get(glyph, glyph)
            if letters.startswith(_letters(symbol), place)
        }
    if len(letters) not in starts:
        spelled = one_line(" ".join(table.spell(calculation.glyphs)), 80)
        raise SemdecError(
            f"the table spells {calculation} as “{spelled}”, which is not the sentence"
        )
    return starts[len(letters)]


def _letters(text: str) -> str:
    return unicodedata.normalize("NFC", "".join(text.split()).casefold())


def nested(entry: Fields, key: str) -> Any:
    """A cell holds a list or a table as JSON or, where pandas wrote it, as Python."""
    value = entry.get(key)
    if not isinstance(value, str):
        return value
    value = value.strip()
    if not value.startswith(("[", "{")):
        return value or None
    for parse in (json.loads, ast.literal_eval):
        with contextlib.suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            return parse(value[:_MAX_NESTED])
    raise SemdecError(f"“{key}” starts like JSON but is not valid JSON")
