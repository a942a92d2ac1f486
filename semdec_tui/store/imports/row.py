"""What one imported row says: the stimulus, who answered, and how the request ended."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Calculation
from semdec_tui.experiment.fit import align
from semdec_tui.experiment.model import Model, ModelSpec
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.stimulus import Condition, Stimulus
from semdec_tui.experiment.table import Table
from semdec_tui.experiment.tokens import tokenize
from semdec_tui.store.imports.prompt import fields_in
from semdec_tui.store.typed import stimulus as fields
from semdec_tui.store.typed.fields import Fields, plain_key, text_of
from semdec_tui.text import one_line

REQUIRED = ("sentence", "calculation", "response")
KEYS = (
    *REQUIRED,
    *("table", "level", "lures", "condition", "origin", "wording", "model", "repeat"),
    *("reasoning", "status", "cut_off", "finish_reason", "error", "prompt", "system"),
)

_STATUSES = {
    **{status.value: status for status in Status},
    **dict.fromkeys(("ok", "success", "succeeded", "completed", "200"), Status.DONE),
    **dict.fromkeys(("error", "errored", "timeout", *map(str, range(400, 600))), Status.FAILED),
    "canceled": Status.CANCELLED,
}
_YES, _NO = ("true", "yes", "y", "1"), ("false", "no", "n", "0", "")
# How R, pandas and databases write a missing value in a cell.
_MISSING = re.compile(r"#?n/a|na|<na>|nan|none|null", re.IGNORECASE)
_FREE_TEXT = ("sentence", "response")


@dataclass(frozen=True)
class ResponseRow:
    own: Mapping[str, Any]  # every key of the row, as given
    stimulus: Stimulus
    response: str  # with any think tags still in it
    reasoning: str
    status: Status
    error: str
    finish_reason: str
    model: Model
    wording: str
    repeat: int | None


def read_row(own: Fields, unnamed_model: str) -> ResponseRow:
    row = {
        key: value
        for key, value in own.items()
        if key in _FREE_TEXT or not (isinstance(value, str) and _MISSING.fullmatch(value))
    }
    if row.get("prompt") and not (row.get("sentence") and row.get("calculation")):
        given = {key: value for key, value in row.items() if value not in (None, "")}
        row |= fields_in(row["prompt"], row.get("system")) | given
    error = _shown(row.get("error") or None)
    error = "" if error.lower().removesuffix(".0") in (*_NO, "{}", "[]") else error
    reason = text_of(row, "finish_reason").strip()
    if reason and Status.after(reason) is Status.FAILED and not text_of(row, "status").strip():
        error = error or f"the reply ended early, with the finish reason {one_line(reason, 60)}"
    status = _status(row, error)
    if "response" not in row and status is Status.DONE:
        raise SemdecError("it has no “response”")
    return ResponseRow(
        own,
        _stimulus(row),
        text_of(row, "response"),
        text_of(row, "reasoning"),
        status,
        error,
        reason,
        _model(row, unnamed_model),
        text_of(row, "wording").strip(),
        _repeat(row),
    )


def _stimulus(row: Fields) -> Stimulus:
    sentence, calculation = fields.read_sentence(row), fields.read_calculation(row)
    if not sentence or not calculation:
        raise SemdecError(f"it has no “{'calculation' if sentence else 'sentence'}”")
    condition = Condition.parse(text_of(row, "condition"))
    table = Table(tuple(fields.read_rows(row, "table")))
    if condition is Condition.DIGITS:
        table = Table.of_digits(calculation)
    elif not table.by_glyph.keys() >= set(calculation.glyphs):
        # No filler is made up: the grader could not know what the model was shown.
        lacking = (row for row in _aligned(sentence, calculation) if row[0] not in table.by_glyph)
        table = Table.of([*table.rows, *lacking])
    words = fields.spelling(sentence, calculation, fields.checked(table))
    origin, exported = text_of(row, "origin").strip(), "session_kind" in row
    # Another tool's origin or tags may mean anything.
    if condition is Condition.SENTENCE and (
        origin == sentence or not (exported or sentence.startswith(origin))
    ):
        origin = ""
    level, lures = fields.read_level(row), fields.read_lures(row)
    tags = fields.read_tags(row) if exported else ()
    return Stimulus(level, calculation, table, lures, condition, origin, tags, spelling=words)


def _aligned(sentence: str, calculation: Calculation) -> list[tuple[str, str]]:
    """Tokens as they were sent, apart by spaces; failing that, as in a typed sentence."""
    spaced = sentence.split()
    return align(
        spaced if len(spaced) == len(str(calculation)) else tokenize(sentence), calculation
    )


def _status(row: Fields, error: str) -> Status:
    name = text_of(row, "status")
    if name.strip() and plain_key(name) not in _STATUSES:
        raise _unknown("status", name, ", ".join(Status))
    status = _STATUSES.get(plain_key(name))
    flag = _shown(row.get("cut_off")).lower().removesuffix(".0")
    if flag not in _YES + _NO:
        raise _unknown("cut_off", flag, "true, false")
    cut_off = flag in _YES or Status.after(text_of(row, "finish_reason").strip()) is Status.CUT_OFF
    if status in (None, Status.DONE) and cut_off:
        return Status.CUT_OFF
    return status or (Status.FAILED if error else Status.DONE)


def _repeat(row: Fields) -> int | None:
    """It only lines rows up side by side, so any other value leaves that to their order."""
    whole = re.fullmatch(r"([0-9]{1,9})(?:[.,]0+)?", _shown(row.get("repeat")))
    return int(whole[1]) if whole else None


def _model(row: Fields, unnamed: str) -> Model:
    """Only our own export gives `parameters`: another tool's may hold a key."""
    name, exported = text_of(row, "model").strip() or unnamed, "session_kind" in row
    params = fields.nested(row, "parameters" if exported else "tool_settings")
    spec = ModelSpec(name, params if isinstance(params, dict) else {})
    return Model(name if exported else spec.label, name, params=spec.params, base=name)


def _shown(value: object) -> str:
    return "" if value is None else str(value).strip()


def _unknown(key: str, value: str, choices: str) -> SemdecError:
    return SemdecError(
        f"“{key}” is “{one_line(value, 30)}” and its values are {choices} "
        "(rename the key if it means something else)"
    )
