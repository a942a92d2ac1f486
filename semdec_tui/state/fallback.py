"""A recorded trial to show when a live one stalls or fails. It never joins the live counts."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.state.panes import Pane
from semdec_tui.store.sessions.decode import read_session
from semdec_tui.store.sessions.index import summaries


class Fallback(NamedTuple):
    trial: Trial
    recorded: datetime
    pane: Pane
    among: list[Trial]  # all that its session holds of the sentence


def in_need(panes: Sequence[Pane], now: float) -> list[Slot]:
    """Those that failed or stalled or, where none did, all that have no verdict yet."""
    lacking = [pane for pane in panes if not (pane.trial and pane.trial.verdict)]
    return [pane.slot for pane in [p for p in lacking if not p.flowing(now)] or lacking]


def find_fallbacks(slots: Sequence[Slot], files: Sequence[Path]) -> dict[str, Fallback]:
    """By slot id, a trial of the very same messages: the same model's if there is one.

    The verdict plays no part in the choice.
    """
    wanted = {slot.prompt.messages_id for slot in slots}
    names = {slot.model.name for slot in slots}
    holders = [each for each in summaries(files) if wanted.intersection(each.answered)]
    holders.sort(key=lambda each: (names.isdisjoint(each.models), -each.created))
    candidates: list[Fallback] = []
    for holder in holders:
        covered = {(c.trial.slot.prompt.messages_id, c.trial.model.name) for c in candidates}
        if not any(_adds(slot, holder.answered, holder.models, covered) for slot in slots):
            continue
        try:
            session = read_session(holder.path)
        except SemdecError:
            continue
        sentences: dict[str, list[Trial]] = {}
        for trial in session.trials:
            sentences.setdefault(trial.stimulus.origin, []).append(trial)
        candidates += [
            Fallback(trial, session.created, Pane.of(trial), sentences[trial.stimulus.origin])
            for trial in session.trials
            if trial.verdict and trial.slot.prompt.messages_id in wanted
        ]
    chosen: dict[str, Fallback] = {}
    for slot in slots:
        same = [c for c in candidates if c.trial.slot.prompt.messages_id == slot.prompt.messages_id]
        same.sort(key=lambda c: (c.trial.model.name != slot.model.name, c in chosen.values()))
        if same:
            chosen[slot.id] = same[0]
    return chosen


def _adds(slot: Slot, answered: list[str], models: list[str], have: set[tuple[str, str]]) -> bool:
    """Whether a file may hold a better fallback for the slot than those read so far."""
    prompt, name = slot.prompt.messages_id, slot.model.name
    if prompt not in answered or (prompt, name) in have:
        return False
    return name in models or all(prompt != other for other, _ in have)
