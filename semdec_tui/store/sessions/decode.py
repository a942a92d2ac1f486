"""From a session file to a Session. The file may be a stranger's, so every type is checked."""

import contextlib
import math
import tomllib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Calculation
from semdec_tui.experiment.hunt import Candidates, Hunt, HuntPhase, Source
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.plan import MAX_TRIALS, Plan, Step
from semdec_tui.experiment.probe import Probe, Word
from semdec_tui.experiment.prompt import Message, Prompt
from semdec_tui.experiment.session import Kind, RunningOrder, Session
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.stimulus import Condition, Stimulus, parse_level
from semdec_tui.experiment.table import GLYPHS, Table
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.experiment.verdict import Grade, Label, Opinion, Slip, Span, Trace, Verdict
from semdec_tui.store.sessions.records import FORMAT, MAX_SESSION_BYTES, VERSION, whole_length
from semdec_tui.store.typed.fields import has_huge_number
from semdec_tui.text import one_line

T = TypeVar("T")
Record = dict[str, Any]

ABOUT_A_TRIAL = ("regrade", "opinion", "label", "bookmark")
_KINDS = ("model", "stimulus", "plan", "trial", *ABOUT_A_TRIAL, "title", "order", "probe", "hunt")


def read_session(path: Path) -> Session:
    return decode_session(read_bytes(path), path)


def read_bytes(path: Path) -> bytes:
    with opened(path) as file:
        return file.read()


@contextlib.contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    try:
        if path.stat().st_size > MAX_SESSION_BYTES:
            raise SemdecError(f"{path} is over the limit of 1 GiB for a session")
        if not path.is_file():
            raise SemdecError(f"{path} is not a session file")
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise SemdecError(f"cannot read {path}: {error.strerror}") from error


def decode_session(data: bytes, path: Path) -> Session:
    whole = whole_length(data)
    document, decoder = parse_header(data[: whole or None], path), Decoder(path)
    decoder.read_header(document)
    decoder.read(document)
    decoder.session.notices += torn_notice(data[whole:], path)
    return decoder.session


def parse_records(data: bytes, path: Path, what: str = "is damaged") -> Record:
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        cause = "it is not UTF-8 text" if isinstance(error, UnicodeError) else str(error)
        raise SemdecError(f"{path} {what}: {one_line(cause, 200)}") from error


def parse_header(data: bytes, path: Path) -> Record:
    """The start of a file, with any records that follow it."""
    ours = FORMAT.encode() in data[:200]
    document = parse_records(data, path, "is damaged" if ours else "is not a session")
    if document.get("format") != FORMAT:
        cause = "it has no session header" if data.strip() else "it is empty"
        raise SemdecError(f"{path} is not a session: {cause}")
    version = document.get("version")
    if isinstance(version, int) and version > VERSION and not has_huge_number(version):
        raise SemdecError(
            f"{path} has format version {version} and this release reads up to {VERSION}: "
            "upgrade to a newer semdec-tui"
        )
    if not whole_length(data):
        raise SemdecError(f"{path} is damaged: no record in it has its “# end” marker")
    return document


def torn_notice(tail: bytes, path: Path) -> list[str]:
    torn = len(tail.strip())
    return [f"{path}: dropped a torn last record of {torn:,} bytes"] if torn else []


class Decoder:
    def __init__(self, path: Path) -> None:
        self.session = Session()
        self._path = path
        self._place = "the header"
        self._models: dict[str, Model] = {}
        self._prompts: dict[str, Prompt] = {}
        self._planned: dict[str, Slot] = {}

    def read_header(self, document: Record) -> None:
        with self._naming_damage():
            self._header(document)

    def read(self, document: Record) -> None:
        with self._naming_damage():
            for kind in _KINDS:
                self._place = f"the {kind} records"
                for number, record in enumerate(_items(document, kind, dict), 1):
                    self._place = f"{kind} {number}"
                    getattr(self, f"_{kind}")(record)

    @contextlib.contextmanager
    def _naming_damage(self) -> Iterator[None]:
        try:
            yield
        except (SemdecError, ValueError, OverflowError, KeyError) as error:
            cause = f"it refers to {error}, which is missing" if type(error) is KeyError else error
            raise SemdecError(
                f"{self._path} is damaged at {self._place}: {one_line(str(cause), 200)}"
            ) from error

    def _header(self, record: Record) -> None:
        _get(record, "version", int)
        self.session = Session(
            id=_get(record, "id", str),
            kind=Kind(_get(record, "kind", str)),
            created=_get(record, "created", datetime).astimezone(UTC),
            app_version=_get(record, "app_version", str, ""),
            source=_get(record, "source", str, ""),
        )

    def _model(self, record: Record) -> None:
        model = self._models[_get(record, "id", str)] = Model(
            _get(record, "name", str),
            _get(record, "requested", str, ""),
            _get(record, "provider", str, ""),
            _get(record, "url", str, ""),
            _get(record, "params", dict, {}),
        )
        self.session.models[model.id] = model

    def _stimulus(self, record: Record) -> None:
        symbols = _get(record, "table", dict)
        order, tags = _get(record, "row_order", str), _get(record, "tags", dict, {})
        stimulus = Stimulus(
            parse_level(_get(record, "level", str)),
            Calculation.parse(_get(record, "calculation", str)),
            Table(tuple((glyph, _get(symbols, glyph, str)) for glyph in order if glyph in GLYPHS)),
            tuple(_items(record, "lures", str)),
            Condition(_get(record, "condition", str)),
            _get(record, "control_of", str, ""),
            tuple((name, _get(tags, name, str)) for name in tags),
            _get(record, "typed", str, ""),
        )
        self._prompts[_get(record, "id", str)] = Prompt(
            stimulus,
            _get(record, "wording", str, ""),
            _get(record, "wording_id", str, ""),
            tuple(
                Message(_get(message, "role", str), _get(message, "content", str))
                for message in _items(record, "messages", dict)
            ),
        )

    def _plan(self, record: Record) -> None:
        models = tuple(self._models[model_id] for model_id in _items(record, "models", str))
        steps = tuple(
            Step(int(repeat), tuple(self._prompts[prompt_id] for prompt_id in prompt_ids))
            for repeat, *prompt_ids in map(str.split, _items(record, "steps", str))
        )
        if len(models) * sum(len(step.prompts) for step in steps) > MAX_TRIALS:
            raise ValueError(f"it has over {MAX_TRIALS:,} trials")
        seed, fresh = _get(record, "seed", int), _get(record, "fresh", bool, False)
        after, sentences = _get(record, "after", int, 0), tuple(_items(record, "sentences", str))
        rest = seed, fresh, after, sentences, _phase(record)
        plan = Plan(_get(record, "id", str), models, steps, *rest)
        self.session.add_plan(plan)
        self._planned |= {slot.id: slot for slot in plan.slots}

    def _trial(self, record: Record) -> None:
        slot = Slot(
            _get(record, "id", str),
            _get(record, "round", str),
            self._models[_get(record, "model", str)],
            self._prompts[_get(record, "stimulus", str)],
            _get(record, "repeat", int),
            phase=_phase(record),
        )
        if (planned := self._planned.get(slot.id)) and planned == slot:
            slot = planned
        usage = _get(record, "usage", dict, {})
        self.session.add_trial(
            Trial(
                slot,
                Status(_get(record, "status", str)),
                attempt=_get(record, "attempt", int),
                started=_amount(record, "started"),
                seconds=_amount(record, "seconds"),
                response=_get(record, "response", str, ""),
                reasoning=_get(record, "reasoning", str, ""),
                raw=_get(record, "raw", str, ""),
                error=_get(record, "error", str, ""),
                finish_reason=_get(record, "finish_reason", str, ""),
                served_model=_get(record, "served_model", str, ""),
                sent=_get(record, "sent", dict, {}),
                limit_raised=_get(record, "limit_raised", bool, False),
                budget_ended=_get(record, "budget_ended", bool, False),
                system_text=_get(record, "system_text", str, ""),
                usage={key: _amount(usage, key) for key in _USAGE if key in usage},
                timing=_get(record, "timing", str, ""),
                logprobs=_get(record, "logprobs", str, ""),
                grade=_grade(record) if "grade" in record else None,
                trace=_trace(record),
            )
        )

    def _regrade(self, record: Record) -> None:
        self.session.set_grade(_get(record, "trial", str), _grade(record), _trace(record))

    def _opinion(self, record: Record) -> None:
        opinion = Opinion(
            Verdict(_get(record, "verdict", str)),
            _span(record, "span") or (0, 0),
            _get(record, "judge", str),
            _get(record, "reply", str, ""),
            _amount(record, "cost") if "cost" in record else None,
        )
        self.session.set_opinion(_get(record, "trial", str), opinion)

    def _label(self, record: Record) -> None:
        label = None
        if "verdict" in record:
            label = Label(
                Verdict(_get(record, "verdict", str)),
                _get(record, "note", str, ""),
                _get(record, "sampled", bool, False),
                _get(record, "reviewer", str, ""),
            )
        self.session.set_label(_get(record, "trial", str), label)

    def _bookmark(self, record: Record) -> None:
        trial = self.session.trial(_get(record, "trial", str))
        self.session.set_bookmark(trial.id, _get(record, "marked", bool))

    def _order(self, record: Record) -> None:
        trials = tuple(_items(record, "trials", str))
        self.session.order = RunningOrder(trials, _get(record, "brief", bool, False))

    def _probe(self, record: Record) -> None:
        prompt, p = self._prompts[_get(record, "stimulus", str)], _items(record, "p", float)
        pull = _get(record, "pull", float) if "pull" in record else None
        if not (all(0 <= each <= 1 for each in p) and abs(pull or 0) < 1e6):
            raise ValueError("it holds a number that no probe gives")
        glyphs, likeliest = str(prompt.stimulus.calculation), _get(record, "likeliest", str)
        words = zip(prompt.stimulus.table.spell(glyphs), glyphs, p, likeliest, strict=True)
        self.session.add_probe(
            Probe(
                self._models[_get(record, "model", str)],
                prompt,
                tuple(Word(*word) for word in words),
                pull,
                _get(record, "method", int),
                _get(record, "system_text", str, ""),
            )
        )

    def _hunt(self, record: Record) -> None:
        self.session.hunt = Hunt(
            self._models[_get(record, "model", str)],
            _get(record, "seed", int),
            min(_get(record, "requests", int), MAX_TRIALS),
            _amount(record, "budget") if "budget" in record else None,
            self._models[_get(record, "writer", str)] if "writer" in record else None,
            _get(record, "screened", bool, False),
            tuple(
                Candidates(
                    Source(_get(each, "source", str)),
                    tuple(self._prompts[i] for i in _get(each, "stimuli", str, "").split()),
                    _get(each, "reply", str, ""),
                    _amount(each, "cost") if "cost" in each else None,
                )
                for each in _items(record, "candidates", dict)
            ),
        )

    def _title(self, record: Record) -> None:
        self.session.title = _get(record, "text", str)


_USAGE = ("prompt_tokens", "completion_tokens", "reasoning_tokens", "cost", "priced")


def _phase(record: Record) -> HuntPhase | None:
    return HuntPhase(_get(record, "phase", str)) if "phase" in record else None


def _grade(record: Record) -> Grade:
    grade = _get(record, "grade", dict)
    slip = _get(grade, "slip", str, "")
    return Grade(
        Verdict(_get(grade, "verdict", str)),
        _get(grade, "reason", str, ""),
        _get(grade, "grader", int),
        _get(grade, "unsure", bool, False),
        _span(grade, "span"),
        Slip(slip) if slip else None,
    )


def _trace(record: Record) -> Trace | None:
    if "trace" not in record:
        return None
    trace = _get(record, "trace", dict)
    return Trace(_span(trace, "decoded"), _span(trace, "summed"), _span(trace, "lure"))


def _span(record: Record, key: str) -> Span | None:
    if key not in record:
        return None
    start, end = _items(record, key, int)
    return start, end


def _get(record: Record, key: str, kind: type[T], default: T | None = None) -> T:
    value = record.get(key, default)
    if not isinstance(value, kind):
        raise ValueError(f"“{key}” is {'missing' if value is None else 'of the wrong type'}")
    if isinstance(value, int | dict) and has_huge_number(value):
        raise ValueError(f"“{key}” holds too large a number")
    return value


def _items(record: Record, key: str, kind: type[T]) -> list[T]:
    items = _get(record, key, list, [])
    if not all(isinstance(item, kind) for item in items):
        raise ValueError(f"“{key}” holds a value of the wrong type")
    return items


def _amount(record: Record, key: str) -> float:
    value = record.get(key, 0.0)
    if not isinstance(value, int | float) or not math.isfinite(value) or value < 0:
        raise ValueError(f"“{key}” is not a number of zero or more")
    return value
