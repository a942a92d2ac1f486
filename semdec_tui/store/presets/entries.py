"""One entry of a preset: a stimulus, the second of a pair, or a wording."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Operation
from semdec_tui.experiment.controls import in_digits
from semdec_tui.experiment.fit import fit, redrawn
from semdec_tui.experiment.stimulus import Condition, Stimulus
from semdec_tui.experiment.table import Table, glyphs_for
from semdec_tui.experiment.tokens import tokenize
from semdec_tui.experiment.wording import IN_DIGITS, WORDINGS, Wording
from semdec_tui.store.typed import stimulus as fields
from semdec_tui.store.typed.fields import Fields, check_keys, text_of, whole_text
from semdec_tui.store.validate import validated
from semdec_tui.text import one_line

STIMULUS_KEYS = (
    *("sentence", "level", "calculation", "lures", "fillers", "table"),
    *("operation", "terms", "condition", "origin"),
)
_WORDING_TEXTS = ("template", "system", "row", "digits")


def stimulus_from(entry: Fields, pool: tuple[str, ...] = ()) -> Stimulus:
    check_keys(entry, (*STIMULUS_KEYS, "tags"), "; your own go in tags = { … }")
    stimulus, typed = _fitted(entry, pool), fields.read_sentence(entry)
    operation, terms = text_of(entry, "operation").strip(), whole_text(entry, "terms")
    if terms and not (terms.isdecimal() and len(terms) < 4):
        raise SemdecError("“terms” must be a whole number, from 2 to 100")
    wanted = Operation.parse(operation) if operation else None, int(terms) if terms else None
    changed = redrawn(stimulus, *wanted)
    if changed != stimulus and fields.read_calculation(entry):
        raise SemdecError("its “operation” or “terms” does not match its “calculation”")
    typed = "" if typed == changed.sentence else typed
    return replace(changed, tags=fields.read_tags(entry), typed=typed, control_of="")


def is_paired(entry: Fields) -> bool:
    condition = Condition.parse(text_of(entry, "condition"))
    origin, own = text_of(entry, "origin"), fields.read_sentence(entry)
    return condition is not Condition.SENTENCE or tokenize(origin) not in ((), tokenize(own))


def paired_from(entry: Fields, origins: Mapping[tuple[str, ...], Stimulus]) -> Stimulus:
    """An entry that names its `origin`, whose calculation it takes."""
    condition, named = Condition.parse(text_of(entry, "condition")), text_of(entry, "origin")
    if not named.strip():
        raise SemdecError(
            f"a {condition} control needs an “origin”: the sentence that it goes with"
        )
    if (origin := origins.get(tokenize(named))) is None:
        raise SemdecError(f"its “origin”, “{one_line(named, 60)}”, is no sentence of the preset")
    if fields.read_calculation(entry) not in (None, origin.calculation):
        raise SemdecError(f"it shares the calculation {origin.calculation} with its origin")
    if condition is Condition.DIGITS:
        return in_digits(replace(origin, control_of=origin.sentence), origin.calculation)
    own = {key: value for key, value in entry.items() if value not in (None, "")}
    shared = {"calculation": origin.calculation.glyphs, "operation": None, "terms": None}
    if condition is Condition.SCRAMBLED and not fields.read_lures(entry):
        own["lures"] = list(origin.lures)
    stimulus = stimulus_from({"level": origin.level} | own | shared, origin.pool)
    return replace(stimulus, condition=condition, control_of=origin.sentence)


def _fitted(entry: Fields, pool: tuple[str, ...]) -> Stimulus:
    sentence, calculation = fields.read_sentence(entry), fields.read_calculation(entry)
    level, lures = fields.read_level(entry), fields.read_lures(entry)
    fillers, rows = fields.read_rows(entry, "fillers"), fields.read_rows(entry, "table")
    if not rows:
        if not sentence:
            raise SemdecError("it has no sentence")
        return fit(sentence, calculation, level=level, lures=lures, fillers=fillers, pool=pool)
    if fillers or not calculation:
        raise SemdecError("a table goes with a calculation, and holds its own fillers")
    if missing := [glyph for glyph in glyphs_for(calculation) if glyph not in dict(rows)]:
        raise SemdecError(f"the table has no symbol for {', '.join(missing)}")
    table = fields.checked(Table(tuple(rows)))
    words = fields.spelling(sentence, calculation, table) if sentence else ()
    return Stimulus(level, calculation, table, lures, spelling=words, pool=pool)


def wording_from(entry: Fields) -> Wording:
    check_keys(entry, ("name", *_WORDING_TEXTS, "example", "fillers"))
    name = text_of(entry, "name").strip()
    if not name:
        raise SemdecError("it has no name")
    if len(entry) == 1 and name in WORDINGS:
        wording = WORDINGS[name]
    elif len(entry) == 1:
        raise SemdecError(
            f"it needs a template, a row, a system message or an example, or to name one of "
            f"{', '.join(WORDINGS)}"
        )
    elif name in ("paper", "warning", "decode-first", "example", "imported"):
        raise SemdecError(f"“{name}” is the name of a built-in wording: choose another")
    else:
        # The line break before a closing """ is layout, not prompt.
        texts = {key: text_of(entry, key).strip() for key in _WORDING_TEXTS if key in entry}
        # A wording with its own rows may be in another language, so its control has no words.
        texts.setdefault("digits", "{calculation}" if "row" in texts else IN_DIGITS)
        examples = _examples(entry["example"]) if "example" in entry else ()
        fillers = validated(entry.get("fillers", ()), tuple[str, ...], "fillers")
        wording = Wording(name, examples=examples, fillers=fillers, **texts)
    return wording


def refuse_twin(wording: Wording, earlier: Sequence[Wording]) -> None:
    """Two wordings of a run are told apart by name in a report, and by text in the counts."""
    for other in earlier:
        if other.name == wording.name or other.id == wording.id:
            raise SemdecError(f"it has the name or the text of the wording “{other.name}”")


def _examples(example: Any) -> tuple[tuple[str, str], ...]:
    if isinstance(example, dict):
        check_keys(example, ("question", "answer"))
        example = [example.get("question"), example.get("answer")]
    match example:
        case [str(question), str(answer)] if question.strip() and answer.strip():
            return ((question.strip(), answer.strip()),)
        case [dict() | list(), *_]:
            return tuple(pair for each in example for pair in _examples(each))
    raise SemdecError('write the example as { question = "…", answer = "…" }, or a list of those')
