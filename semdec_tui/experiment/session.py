"""Everything that a session holds, in memory."""

import secrets
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum

from semdec_tui.experiment.amount import Amount
from semdec_tui.experiment.follow_up import FollowUp
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.plan import Plan
from semdec_tui.experiment.probe import Probe
from semdec_tui.experiment.prompt import Message
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.study import Run, Study
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.experiment.verdict import Grade, Label, Opinion, Trace
from semdec_tui.version import __version__


class Kind(StrEnum):
    RUN = "run"
    IMPORTED = "imported"  # responses collected with another tool
    SELECTION = "selection"  # trials that someone chose, so no fair sample


@dataclass(frozen=True)
class RunningOrder:
    trials: tuple[str, ...] = ()  # the id of one from each round that is shown
    brief: bool = False


@dataclass(frozen=True)
class Expense:
    """A request that was no trial, such as one to a judge."""

    purpose: str
    cost: Amount | None = None  # None where no price is known
    estimated: bool = False  # its usage never came


@dataclass
class Session:
    kind: Kind = Kind.RUN
    title: str = ""
    source: str = ""  # what an import or a selection was made from
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    created: datetime = field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    app_version: str = __version__
    models: dict[str, Model] = field(default_factory=dict)  # by id, in the order chosen
    plans: list[Plan] = field(default_factory=list)
    attempts: dict[str, list[Trial]] = field(default_factory=dict)  # by trial id
    bookmarks: set[str] = field(default_factory=set)  # trial ids
    order: RunningOrder = field(default_factory=RunningOrder)
    probes: dict[tuple[str, str], Probe] = field(default_factory=dict)  # by their keys
    study: Study = field(default_factory=Run)
    planned_follow_ups: dict[str, FollowUp] = field(default_factory=dict)  # by their texts
    expenses: list[Expense] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)  # such as a torn record that was dropped
    _followers: dict[str, list[str]] = field(default_factory=dict, repr=False)  # ids, by id

    @property
    def replies(self) -> list[Trial]:
        """The latest attempt at each trial, with its latest grade and label."""
        # Copied first, because a run adds trials from another thread.
        return [attempts[-1] for attempts in list(self.attempts.values())]

    @property
    def trials(self) -> list[Trial]:
        """The first replies, which alone are counted."""
        return [trial for trial in self.replies if not trial.slot.follows]

    @property
    def follow_ups(self) -> list[Trial]:
        return [trial for trial in self.replies if trial.slot.follows]

    @property
    def empty(self) -> bool:
        return not (self.attempts or self.probes)

    @property
    def planned(self) -> int:
        """The highest number that a slot has."""
        return max((plan.after + len(plan.slots) for plan in self.plans), default=0)

    def trial(self, trial_id: str) -> Trial:
        return self.attempts[trial_id][-1]

    def trials_at(self, slots: Iterable[Slot]) -> list[Trial]:
        return [self.trial(slot.id) for slot in slots if slot.id in self.attempts]

    def follow_ups_to(self, trial_id: str) -> list[Trial]:
        """All that came after a reply. Each comes before its own follow-ups."""
        found, waiting = [], self._followers.get(trial_id, [])[::-1]
        while waiting:
            found.append(self.trial(waiting.pop()))
            waiting += self._followers.get(found[-1].id, [])[::-1]
        return found

    def messages_for(self, slot: Slot) -> Sequence[Message]:
        """What a model is sent: the prompt or, for a follow-up, the whole conversation."""
        if not slot.follows:
            return slot.prompt.messages
        return [*self.trial(slot.follows).conversation, Message("user", slot.follow_up)]

    def is_answered(self, slot: Slot) -> bool:
        return slot.id in self.attempts and self.trial(slot.id).answered

    def gaps(self) -> list[Slot]:
        """The planned trials that no model has answered, and then such follow-ups."""
        slots = [slot for plan in self.plans for slot in plan.slots]
        unanswered = [slot for slot in slots if not self.is_answered(slot)]
        return unanswered + self.lacking(self.planned_follow_ups.values(), self.trials)

    def lacking(self, follow_ups: Collection[FollowUp], trials: Iterable[Trial]) -> list[Slot]:
        """Those of these follow-ups that these first replies have not had."""
        slots = (
            trial.slot.followed_by(follow_up.text)
            for trial in trials
            for follow_up in follow_ups
            if follow_up.is_for(trial)
        )
        return [slot for slot in slots if not self.is_answered(slot)]

    def short_of_tokens(self) -> list[Trial]:
        """The planned trials that a higher token limit may settle.

        A reply that was followed up stays, because the conversation was about that very text.
        """
        return [
            trial
            for trial in self.replies
            if trial.needs_more_tokens and trial.slot.plan and trial.id not in self._followers
        ]

    def add_plan(self, plan: Plan) -> None:
        self.plans.append(plan)
        self.models |= {model.id: model for model in plan.models}

    def add_trial(self, trial: Trial) -> None:
        self.models.setdefault(trial.model.id, trial.model)
        if follows := trial.slot.follows:
            trial = replace(trial, earlier=self.trial(follows))
            if trial.id not in self.attempts:
                self._followers.setdefault(follows, []).append(trial.id)
        self.attempts[trial.id] = [*self.attempts.get(trial.id, ()), trial]

    def snapshot(self) -> "Session":
        """A copy that another thread can read while a run goes on."""
        return replace(
            self,
            models=dict(self.models),
            plans=list(self.plans),
            attempts={trial_id: list(own) for trial_id, own in self.attempts.items()},
            probes=dict(self.probes),
            expenses=list(self.expenses),
            _followers={trial_id: list(own) for trial_id, own in self._followers.items()},
        )

    def clear_trials(self) -> None:
        self.attempts.clear()
        self._followers.clear()

    def add_probe(self, probe: Probe) -> None:
        self.models.setdefault(probe.model.id, probe.model)
        self.probes[probe.key] = probe

    def probes_of(self, stimulus: Stimulus) -> list[Probe]:
        return [probe for probe in list(self.probes.values()) if probe.stimulus == stimulus]

    def set_label(self, trial_id: str, label: Label | None) -> None:
        """The latest label counts. Withdrawn, it gives way to the reviewer's before it."""
        trial = self.trial(trial_id)
        labels = list(trial.other_labels)
        if label:
            others = [each for each in trial.labels if each.reviewer not in ("", label.reviewer)]
            labels = [label, *others]
        counting = labels[0] if labels else None
        self._update(replace(trial, label=counting, other_labels=tuple(labels[1:])))

    def set_opinion(self, trial_id: str, opinion: Opinion) -> None:
        self._update(replace(self.trial(trial_id), opinion=opinion))

    def set_grade(
        self, trial_id: str, grade: Grade | None, trace: Trace | None, place: int = -1
    ) -> None:
        self._update(replace(self.attempts[trial_id][place], grade=grade, trace=trace), place)

    def set_bookmark(self, trial_id: str, marked: bool) -> None:
        if marked:
            self.bookmarks.add(trial_id)
        else:
            self.bookmarks.discard(trial_id)

    def _update(self, trial: Trial, place: int = -1) -> None:
        """A change of verdict carries over to the follow-ups that kept it."""
        self.attempts[trial.id][place] = trial
        for later in self.follow_ups_to(trial.id):
            self.attempts[later.id][-1] = replace(later, earlier=self.trial(later.slot.follows))


def with_grown_imports(sessions: Sequence[Session]) -> list[list[Trial]]:
    """Each session's trials. An import whose rows are all in a larger one is its earlier state."""
    # After its first dash, an imported trial's id depends on its own row alone.
    imports = [
        {(trial.model.key, trial.id.partition("-")[2]): trial.slot for trial in session.trials}
        for session in sessions
        if session.kind is Kind.IMPORTED
    ]
    slots: dict[str, Slot] = {}
    for rows in imports:
        grown = max((other for other in imports if rows.keys() <= other.keys()), key=len)
        slots |= {slot.id: grown[row] for row, slot in rows.items() if len(grown) > len(rows)}
    return [
        [replace(t, slot=slots[t.id]) if t.id in slots else t for t in session.trials]
        for session in sessions
    ]
