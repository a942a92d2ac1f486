"""A recorded trial to show when a live one stalls or fails. It never joins the live counts."""

from collections.abc import Container, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.state.panes import Pane
from semdec_tui.store.sessions.decode import read_session
from semdec_tui.store.sessions.index import Summary, summaries


class Fallback(NamedTuple):
    trial: Trial
    recorded: datetime
    pane: Pane
    among: list[Trial]  # all that its session holds of the sentence


def in_need(panes: Sequence[Pane], now: float) -> list[Slot]:
    """Those that failed or stalled or, where none did, all that have no verdict yet."""
    lacking = [pane for pane in panes if not (pane.trial and pane.trial.verdict)]
    stuck = [pane for pane in lacking if not pane.flowing(now)]
    return [pane.slot for pane in stuck or lacking]


def find_fallbacks(slots: Sequence[Slot], files: Sequence[Path]) -> dict[str, Fallback]:
    """By slot id, a trial of the very same messages: the same model's if there is one.

    The verdict plays no part in the choice.
    """
    prompts, models = {s.prompt.messages_id for s in slots}, {s.model.key for s in slots}
    holders = [each for each in summaries(files) if prompts.intersection(each.answered)]
    holders.sort(key=lambda each: (models.isdisjoint(each.usage), -each.created))
    candidates: list[Fallback] = []
    for holder in holders:
        if any(_may_do_better(holder, slot, candidates) for slot in slots):
            candidates += _recorded_in(holder.path, prompts)
    chosen: dict[str, Fallback] = {}
    for slot in slots:
        fitting = _of_its_prompt(slot, candidates)
        fitting.sort(key=lambda each: (_unlikeness(each.trial, slot), each in chosen.values()))
        if fitting:
            chosen[slot.id] = fitting[0]
    return chosen


def _recorded_in(path: Path, prompts: Container[str]) -> list[Fallback]:
    try:
        session = read_session(path)
    except SemdecError:
        return []
    by_sentence: dict[str, list[Trial]] = {}
    for trial in session.trials:
        by_sentence.setdefault(trial.stimulus.origin, []).append(trial)
    return [
        Fallback(trial, session.created, Pane.of(trial), by_sentence[trial.stimulus.origin])
        for trial in session.trials
        if trial.verdict and trial.slot.prompt.messages_id in prompts
    ]


def _may_do_better(holder: Summary, slot: Slot, candidates: Sequence[Fallback]) -> bool:
    """Whether a file may hold a better fallback for the slot than those read so far."""
    found = _of_its_prompt(slot, candidates)
    has_its_own = any(each.trial.model.key == slot.model.key for each in found)
    if has_its_own or slot.prompt.messages_id not in holder.answered:
        return False
    return slot.model.key in holder.usage or not found


def _of_its_prompt(slot: Slot, candidates: Sequence[Fallback]) -> list[Fallback]:
    return [c for c in candidates if c.trial.slot.prompt.messages_id == slot.prompt.messages_id]


def _unlikeness(trial: Trial, slot: Slot) -> int:
    """The very same model is best, and then the same with other settings."""
    if trial.model.key == slot.model.key:
        return 0
    return 1 if trial.model.base_key == slot.model.base_key else 2
