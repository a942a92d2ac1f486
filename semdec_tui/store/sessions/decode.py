"""From a session file to a Session. The file may be a stranger's, so every type is checked."""

import contextlib
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, BinaryIO

from msgspec import Meta

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Calculation
from semdec_tui.experiment.follow_up import FollowUp
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.plan import MAX_TRIALS, Plan, Step
from semdec_tui.experiment.probe import Probe, Word
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.session import Expense, Kind, RunningOrder, Session
from semdec_tui.experiment.stimulus import Stimulus, parse_level
from semdec_tui.experiment.table import GLYPHS, Table
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.experiment.verdict import Grade, Label, Opinion, Trace
from semdec_tui.store.sessions import earlier_models
from semdec_tui.store.sessions.records import (
    FORMAT,
    MAX_SESSION_BYTES,
    VERSION,
    StoredRecord,
    text_in,
    whole_length,
)
from semdec_tui.store.sessions.studies import STUDY_RECORDS, expenses_in
from semdec_tui.store.typed.fields import has_huge_number
from semdec_tui.store.validate import validated
from semdec_tui.text import one_line

ABOUT_A_TRIAL = ("regrade", "grade", "opinion", "label", "bookmark")
# In the order of reading: each kind may refer to those before it.
_KINDS = (
    *("upgrade", "model", "stimulus", *STUDY_RECORDS, "plan", "trial", *ABOUT_A_TRIAL),
    *("title", "order", "probe", "expense", "follow_up"),
)


@dataclass
class _Header:
    version: int
    id: str
    kind: Kind
    created: datetime
    app_version: str = ""
    source: str = ""


@dataclass
class _StoredStimulus:
    """The keys that are stored in another form than a Stimulus holds them in."""

    id: str
    level: str
    calculation: str
    row_order: str
    table: dict[str, str | list[str]]
    tags: dict[str, str] = field(default_factory=dict)
    messages: list[dict[str, str]] = field(default_factory=list)


@dataclass
class _Grading:
    trial: str
    attempt: int = 0
    grade: Grade | None = None
    trace: Trace | None = None


@dataclass
class _Odds:
    p: list[Annotated[float, Meta(ge=0, le=1)]]
    likeliest: str
    pull: Annotated[float, Meta(gt=-1e6, lt=1e6)] | None = None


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
    decoder.session.expenses += expenses_in(decoder.session.study)
    decoder.session.notices += torn_notice(data[whole:], path)
    return decoder.session


def parse_records(data: bytes, path: Path, what: str = "is damaged") -> StoredRecord:
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        cause = "it is not UTF-8 text" if isinstance(error, UnicodeError) else str(error)
        raise SemdecError(f"{path} {what}: {one_line(cause, 200)}") from error


def parse_header(data: bytes, path: Path) -> StoredRecord:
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
        self._version = VERSION
        self._models: dict[str, Model] = {}
        self._prompts: dict[str, Prompt] = {}
        self._planned: dict[str, Slot] = {}

    def read_header(self, document: StoredRecord) -> None:
        with self._naming_damage():
            header = vars(validated(document, _Header))
            self._version = header.pop("version")
            self.session = Session(**header | {"created": header["created"].astimezone(UTC)})

    def read(self, document: StoredRecord) -> None:
        with self._naming_damage():
            for kind in _KINDS:
                self._place = f"the {kind} records"
                for number, record in enumerate(
                    validated(document.get(kind, []), list[StoredRecord]), 1
                ):
                    self._place = f"{kind} {number}"
                    if has_huge_number(record):
                        raise ValueError("it holds too large a number")
                    if kind in STUDY_RECORDS:
                        read = STUDY_RECORDS[kind].read
                        self.session.study = read(record, self._models, self._prompts)
                    else:
                        getattr(self, f"_{kind}")(record)

    @contextlib.contextmanager
    def _naming_damage(self) -> Iterator[None]:
        try:
            yield
        except (SemdecError, ValueError, OverflowError, KeyError, IndexError) as error:
            cause = f"it refers to {error}, which is missing" if type(error) is KeyError else error
            raise SemdecError(
                f"{self._path} is damaged at {self._place}: {one_line(str(cause), 200)}"
            ) from error

    def _model(self, record: StoredRecord) -> None:
        model = validated(earlier_models.completed(record), Model)
        self._models[text_in(record, "id")] = model
        self.session.models[model.id] = model

    def _stimulus(self, record: StoredRecord) -> None:
        stored = validated(record, _StoredStimulus)
        symbols = {g: [s] if isinstance(s, str) else list(s) for g, s in stored.table.items()}
        rows = tuple(
            (glyph, symbols[glyph].pop(0)) for glyph in stored.row_order if glyph in GLYPHS
        )
        parts = {
            "level": parse_level(stored.level),
            "calculation": Calculation.parse(stored.calculation),
            "table": Table(rows),
            "tags": tuple(stored.tags.items()),
        }
        stimulus = validated(record | parts, Stimulus)
        if len(stimulus.words) != stimulus.length:
            raise ValueError("its words do not spell its calculation")
        messages = [(message["role"], message["content"]) for message in stored.messages]
        prompt = record | {"stimulus": stimulus, "messages": messages}
        self._prompts[stored.id] = validated(prompt, Prompt)

    def _plan(self, record: StoredRecord) -> None:
        models = [self._models[each] for each in validated(record.get("models"), list[str])]
        steps = [
            Step(int(repeat), tuple(self._prompts[prompt_id] for prompt_id in prompt_ids))
            for repeat, *prompt_ids in map(str.split, validated(record.get("steps"), list[str]))
        ]
        if len(models) * sum(len(step.prompts) for step in steps) > MAX_TRIALS:
            raise ValueError(f"it has over {MAX_TRIALS:,} trials")
        plan = validated(record | {"models": models, "steps": steps}, Plan)
        study = self.session.study
        if steps and all(study.asks(step.prompts, plan.phase) for step in steps):
            plan = replace(plan, study=study.name)
        self.session.add_plan(plan)
        self._planned |= {slot.id: slot for slot in plan.slots}

    def _trial(self, record: StoredRecord) -> None:
        slot = validated(record | self._subject(record), Slot)
        planned = self._planned.get(slot.id)
        if slot.follows:
            planned = self.session.trial(slot.follows).slot.followed_by(slot.follow_up)
            if planned != slot:
                raise ValueError("it is no follow-up of the trial that it names")
        if planned and planned == slot:
            slot = planned
        self.session.add_trial(validated(record | {"slot": slot, "earlier": None}, Trial))

    def _grade(self, record: StoredRecord) -> None:
        found = validated(record, _Grading)
        attempts = [each.attempt for each in self.session.attempts[found.trial]]
        self.session.set_grade(found.trial, found.grade, found.trace, attempts.index(found.attempt))

    def _regrade(self, record: StoredRecord) -> None:
        """Versions 1 and 2 name no attempt, since only one of a trial's could have an answer."""
        attempts = self.session.attempts[text_in(record, "trial")]
        answer = next((t for t in attempts if t.answered and t.response.strip()), attempts[-1])
        self._grade(record | {"attempt": answer.attempt})

    def _opinion(self, record: StoredRecord) -> None:
        opinion = validated(record, Opinion)
        self.session.set_opinion(text_in(record, "trial"), opinion)
        if self._version < 3:  # which had no record for an expense
            self.session.expenses.append(Expense("judge", opinion.cost))

    def _label(self, record: StoredRecord) -> None:
        label = validated(record, Label) if "verdict" in record else None
        self.session.set_label(text_in(record, "trial"), label)

    def _bookmark(self, record: StoredRecord) -> None:
        trial = self.session.trial(text_in(record, "trial"))
        self.session.set_bookmark(trial.id, validated(record.get("marked"), bool))

    def _order(self, record: StoredRecord) -> None:
        self.session.order = validated(record, RunningOrder)

    def _probe(self, record: StoredRecord) -> None:
        subject, odds = self._subject(record), validated(record, _Odds)
        places = zip(subject["prompt"].stimulus.decoding, odds.p, odds.likeliest, strict=True)
        words = [Word(symbol, glyph, p, likeliest) for (symbol, glyph), p, likeliest in places]
        read = {"words": words, "pull": odds.pull}
        self.session.add_probe(validated(record | subject | read, Probe))

    def _follow_up(self, record: StoredRecord) -> None:
        follow_up = validated(record, FollowUp)
        self.session.planned_follow_ups[follow_up.text] = follow_up

    def _upgrade(self, record: StoredRecord) -> None:
        """The header was raised when a follow-up was added. The older records are as they were."""
        self._version = min(self._version, validated(record.get("was"), int))

    def _expense(self, record: StoredRecord) -> None:
        self.session.expenses.append(validated(record, Expense))

    def _title(self, record: StoredRecord) -> None:
        self.session.title = text_in(record, "text")

    def _subject(self, record: StoredRecord) -> StoredRecord:
        model, prompt = text_in(record, "model"), text_in(record, "stimulus")
        return {"model": self._models[model], "prompt": self._prompts[prompt]}
