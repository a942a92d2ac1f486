"""Graded trials from responses that were collected elsewhere."""

import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.digest import digest
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.session import Kind, Session
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.think import split_thinking
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.experiment.wording import PAPER
from semdec_tui.grading import says_nothing
from semdec_tui.runs.regrade import graded
from semdec_tui.store.imports.row import ResponseRow
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.store.whole_file import write_whole
from semdec_tui.text import one_line

IMPORTED = "imported"


def imported_trials(rows: Sequence[ResponseRow]) -> list[Trial]:
    """A trial for each row, in order."""
    contents = list(map(_content, rows))
    # With the whole file in each id, "Paris" in two batches is two trials, and a file that is
    # imported again, even renamed or sorted, is the same trials. See `with_grown_imports` too.
    batch = digest(sorted(contents))
    seen: Counter[object] = Counter()

    def occurrence(*key: object) -> int:
        seen[key] += 1
        return seen[key]

    trials: dict[int, Trial] = {}
    for number, (row, content) in enumerate(zip(rows, contents, strict=True)):
        if row.follows:
            continue
        model, prompt = row.model, _prompt(row)
        repeat = occurrence(model.key, prompt.id) if row.repeat is None else row.repeat
        # A model is in a round once, even where its rows share a repeat.
        round_id = f"{batch}/{prompt.id}.{repeat}.{occurrence(model.key, prompt.id, repeat)}"
        slot = Slot(f"{batch}-{content}-{occurrence(content)}", round_id, model, prompt, repeat)
        unmarked = row.own.get("opens_on_reasoning") and "\n\n" in row.response
        trials[number] = _after_unmarked_reasoning(slot, row) if unmarked else _trial(slot, row)
    _add_follow_ups(trials, rows)
    return [trials[number] for number in range(len(rows))]


def save_import(path: Path, source: Path, trials: Sequence[Trial]) -> None:
    """Whole or not at all, because a part of an import would pass for all of it."""
    with tempfile.TemporaryDirectory() as folder:
        session = Session(kind=Kind.IMPORTED, source=source.name)
        with SessionFile.create(Path(folder, path.name), session) as draft:
            for trial in sorted(trials, key=lambda each: len(each.exchange)):
                draft.add_trial(trial)
        SessionFile.create(path)  # which refuses a path that exists, and writes nothing
        write_whole(path, draft.path.read_bytes())


def _content(row: ResponseRow) -> str:
    """What makes a row the row that it is. Ids that sessions hold were made without the usage."""
    content = digest({key: value for key, value in row.own.items() if key != "tool_usage"})
    return digest(content, row.model.routing) if row.model.routing else content


def _add_follow_ups(trials: dict[int, Trial], rows: Sequence[ResponseRow]) -> None:
    """Each is graded after the reply that it follows, wherever that stands in the file."""
    waiting: dict[str, list[int]] = {}
    for number, row in enumerate(rows):
        if row.follows:
            waiting.setdefault(row.follows, []).append(number)
    done = list(trials)
    for before in done:  # which grows
        earlier = trials[before]
        for number in waiting.pop(rows[before].export_id, ()):
            slot = earlier.slot.followed_by(rows[number].follow_up)
            trials[number] = _trial(slot, rows[number], earlier=earlier)
            done.append(number)
    if waiting:
        raise SemdecError(
            f"a follow-up follows the trial “{one_line(next(iter(waiting)), 40)}”, which is not "
            "in the file: add that row, or remove its follow-ups"
        )


def _prompt(row: ResponseRow) -> Prompt:
    """We never saw the messages. A row that names a variant stays apart from the others."""
    variant = row.wording.removeprefix(f"{IMPORTED}: ")
    name = IMPORTED if variant in ("", PAPER.name, IMPORTED) else f"{IMPORTED}: {variant}"
    return Prompt(row.stimulus, name, digest(name), ())


def _after_unmarked_reasoning(slot: Slot, row: ResponseRow) -> Trial:
    """promptfoo puts only a blank line between the reasoning and the answer.

    The answer is the fewest last paragraphs that say something. Longer ones give its rivals.
    """
    text = row.response
    gaps = list(re.finditer(r"\nSignature: \S+\n\n", text)) or list(re.finditer("\n\n+", text))
    starts = dict.fromkeys(gap.end() for gap in [*gaps[:-9:-1], gaps[0]])
    trials = [_trial(slot, row, (text[:start], text[start:])) for start in starts]
    trial = next(filter(_settles_it, trials), trials[0])
    if not trial.grade:
        return trial
    others = {v for each in trials[trials.index(trial) :] for v in each.possible} - {trial.verdict}
    rivals = tuple(verdict for verdict in Verdict if verdict in others)
    return replace(trial, grade=replace(trial.grade, unsure=bool(rivals), rivals=rivals))


def _settles_it(trial: Trial) -> bool:
    """With no grade there is no answer at all, which earlier paragraphs cannot mend."""
    return not trial.grade or not says_nothing(trial.stimulus, trial.response)


def _trial(
    slot: Slot, row: ResponseRow, parts: tuple[str, str] | None = None, earlier: Trial | None = None
) -> Trial:
    thought, answer = parts or split_thinking(row.response)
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
        served_model=row.served_model,
        usage=row.usage,
        earlier=earlier,
    )
    return graded(trial) if answer.strip() else trial
