"""What one imported row says: the stimulus, who answered, and how the request ended."""

import contextlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Calculation
from semdec_tui.experiment.digest import digest
from semdec_tui.experiment.fit import align
from semdec_tui.experiment.model import Model, ModelSpec
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.stimulus import Condition, Stimulus
from semdec_tui.experiment.table import Table
from semdec_tui.experiment.tokens import tokenize
from semdec_tui.experiment.wording import WORDINGS
from semdec_tui.store.imports.prompt import fields_in, wording_in
from semdec_tui.store.imports.settings import column_settings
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
_FREE_TEXT = ("sentence", "response", "follow_up")
# By their names in an export.
_USAGE = {f"{kind}_tokens": f"{kind}_tokens" for kind in ("prompt", "completion", "reasoning")}
_USAGE |= {"cost": "cost", "list_price": "priced"}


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
    wording_sent: str  # as its prompt shows it, where the row has one
    repeat: int | None
    usage: Mapping[str, float]
    served_model: str
    # Only our own export has follow-ups.
    export_id: str
    follows: str
    follow_up: str


def read_row(own: Fields, file: Path) -> ResponseRow:
    """The file's path must be absolute, since it stands for the model where the row names none."""
    row = {
        key: value
        for key, value in own.items()
        if key in _FREE_TEXT or not (isinstance(value, str) and _MISSING.fullmatch(value))
    }
    label, wording_sent = text_of(row, "wording").strip(), ""
    if row.get("prompt") and row.get("sentence") and row.get("calculation"):
        wording_sent = wording_in(row["prompt"], row.get("system"))
    elif row.get("prompt"):
        in_prompt = fields_in(row["prompt"], row.get("system"))
        wording_sent = in_prompt.get("wording", "")
        row |= in_prompt | {key: value for key, value in row.items() if value not in (None, "")}
    exported = row if _is_exported(row) else {}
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
        read_stimulus(row),
        text_of(row, "response"),
        text_of(row, "reasoning"),
        status,
        error,
        reason,
        _model(row, file),
        wording=_wording(label, wording_sent, _shown(row.get("system"))),
        wording_sent=wording_sent,
        repeat=_repeat(row),
        usage=_usage(row),
        served_model=_shown(row.get("served_model")),
        export_id=text_of(exported, "id"),
        follows=text_of(exported, "follows"),
        follow_up=text_of(exported, "follow_up"),
    )


def read_stimulus(row: Fields) -> Stimulus:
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
    origin, exported = text_of(row, "origin").strip(), _is_exported(row)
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


def _wording(label: str, sent: str, system: str) -> str:
    """The prompt decides. A row's own word for it can only name one that is not built in."""
    if sent in WORDINGS or (sent and label in WORDINGS):
        return sent
    if system and not (label or sent):
        return f"wording {digest(system.split())[:4]}"
    return label or sent


def _model(row: Fields, file: Path) -> Model:
    """Only our own export gives `parameters`: another tool's may hold a key."""
    named, exported = text_of(row, "model").strip(), _is_exported(row)
    params = fields.nested(row, "parameters" if exported else "tool_settings")
    spec = ModelSpec(
        named or file.stem, params if isinstance(params, dict) else column_settings(row)
    )
    # Two files that name no model are two models, even where their own names are the same.
    routing = "" if named else digest(str(file))
    name = spec.name if exported else spec.label
    return Model(name, spec.name, params=spec.params, base=spec.name, routing=routing)


def _usage(row: Fields) -> dict[str, float]:
    """Another tool's column of such a name may count anything, in any unit."""
    given = fields.nested(row, "tool_usage")
    if _is_exported(row):
        given = {key: row.get(column) for column, key in _USAGE.items()}
    usage: dict[str, float] = {}
    for key in _USAGE.values() if isinstance(given, dict) else ():
        with contextlib.suppress(ValueError):
            if 0 <= (amount := float(_shown(given.get(key)))) < 2**53:
                usage[key] = int(amount) if key.endswith("_tokens") else amount
    return usage


def _is_exported(row: Fields) -> bool:
    return "session_kind" in row


def _shown(value: object) -> str:
    return "" if value is None else str(value).strip()


def _unknown(key: str, value: str, choices: str) -> SemdecError:
    return SemdecError(
        f"“{key}” is “{one_line(value, 30)}” and its values are {choices} "
        "(rename the key if it means something else)"
    )
