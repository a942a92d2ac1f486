"""Graded trials from responses that were collected elsewhere."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from semdec_tui.experiment.digest import digest
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.session import Kind, Session
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.think import split_thinking
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.experiment.wording import PAPER
from semdec_tui.runs.regrade import graded
from semdec_tui.store.imports.row import ResponseRow
from semdec_tui.store.sessions.file import SessionFile

IMPORTED = "imported"


def imported_trials(rows: Sequence[ResponseRow], unnamed_model: str) -> list[Trial]:
    """A trial for each row, in order."""
    contents = [digest(row.own) for row in rows]
    # With the whole file in each id, "Paris" in two batches is two trials, and a file that is
    # imported again, even renamed or sorted, is the same trials.
    batch = digest(sorted(contents))
    seen: Counter[object] = Counter()

    def occurrence(*key: object) -> int:
        seen[key] += 1
        return seen[key]

    trials = []
    for row, content in zip(rows, contents, strict=True):
        name = row.model or unnamed_model
        model, prompt = Model(name, name, params=row.params), _prompt(row)
        repeat = occurrence(model.key, prompt.id) if row.repeat is None else row.repeat
        # A model is in a round once, even where its rows share a repeat.
        round_id = f"{batch}/{prompt.id}.{repeat}.{occurrence(model.key, prompt.id, repeat)}"
        trial_id = f"{batch}-{content}-{occurrence(content)}"
        trials.append(_trial(Slot(trial_id, round_id, model, prompt, repeat), row))
    return trials


def create_session(path: Path, source: Path) -> SessionFile:
    """Refuses a path that exists. The file appears with its first trial."""
    return SessionFile.create(path, Session(kind=Kind.IMPORTED, source=source.name))


def _prompt(row: ResponseRow) -> Prompt:
    """We never saw the messages. A row that names a variant stays apart from the others."""
    variant = row.wording.removeprefix(f"{IMPORTED}: ")
    name = IMPORTED if variant in ("", PAPER.name, IMPORTED) else f"{IMPORTED}: {variant}"
    return Prompt(row.stimulus, name, digest(name), ())


def _trial(slot: Slot, row: ResponseRow) -> Trial:
    thought, answer = split_thinking(row.response)
    reasoning = "\n".join(filter(None, (row.reasoning, thought)))
    status, error = row.status, row.error
    if status is Status.DONE and not answer.strip():
        status, error = Status.FAILED, error or "the response has no answer text"
    elif status is Status.CUT_OFF and not answer.strip():
        error = error or "the token limit came before any answer text"
    trial = Trial(
        slot,
        status,
        response=answer,
        reasoning=reasoning,
        raw=row.response if answer != row.response else "",
        error=error,
        finish_reason=row.finish_reason,
    )
    return graded(trial) if answer.strip() else trial
