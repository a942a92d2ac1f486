"""One or more sessions as a list of rounds. Rounds of the same prompt stand side by side."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from semdec_tui.experiment.session import Kind, Session
from semdec_tui.experiment.stimulus import LEVELS, Condition
from semdec_tui.experiment.trial import MAX_PANES, Slot, Trial, in_rounds
from semdec_tui.replay.turns import FollowUpTurn, in_turns


class Playlist:
    """The sessions stay apart. `session` joins them for reading, and is never to be changed."""

    def __init__(self, sessions: Sequence[Session], names: Sequence[str] = ()) -> None:
        self.sessions = list(sessions)
        self.names = list(names) or [each.title or each.id for each in sessions]
        self._homes = _homes(self.sessions)
        self.rounds: list[list[Slot]] = []
        for number, session in enumerate(self.sessions):
            own = [s for s in _in_playing_order(session) if self._homes.get(s.id, number) == number]
            self._homes |= {slot.id: number for slot in own}
            self._line_up(in_rounds(own))
        self.refresh()

    def refresh(self) -> None:
        """Catch up with the labels, bookmarks and running order that the sessions have gained."""
        first, *others = self.sessions
        self.session = self._joined() if others else first

    def home_of(self, trial_id: str) -> int:
        """The place in `sessions` of the one that the trial is shown from."""
        return self._homes.get(trial_id, 0)

    def name_of(self, trial_id: str) -> str:
        """The recording that the trial is from. Empty where there is only one."""
        return self.names[self.home_of(trial_id)] if len(self.sessions) > 1 else ""

    def round_of(self, trial_id: str) -> int:
        return next(n for n, slots in enumerate(self.rounds) if trial_id in (s.id for s in slots))

    def trials_in(self, index: int) -> list[Trial]:
        """The first replies of a round."""
        return self.session.trials_at(self.rounds[index])

    def turns_in(self, index: int) -> list[FollowUpTurn]:
        """The follow-ups of a round."""
        later = (self.session.follow_ups_to(slot.id) for slot in self.rounds[index])
        return in_turns(trial.slot for trials in later for trial in trials)

    def _line_up(self, rounds: list[list[Slot]]) -> None:
        """The second round of a prompt joins the second that is here already, and so on."""
        places, arriving = _by_prompt(self.rounds), _by_prompt(rounds)
        told = set(self.sessions[0].order.trials)
        beside: dict[int, int] = {}
        for prompt, own in arriving.items():
            size = max(len(rounds[index]) for index in own)
            free = [n for n in places.get(prompt, ()) if len(self.rounds[n]) + size <= MAX_PANES]
            if len(own) < len(free):  # the repeats that a talk shows come first
                free.sort(key=lambda n: told.isdisjoint(slot.id for slot in self.rounds[n]))
            beside.update(zip(own, free, strict=False))
        for index, slots in enumerate(rounds):
            if index in beside:
                host = self.rounds[beside[index]]
                host += [replace(slot, round=host[0].round) for slot in slots]
            elif self.rounds and self.rounds[-1][0].round == slots[0].round:
                # Part of the round before it, which has to stay a round of its own.
                self.rounds.append([replace(slot, round=slots[0].id) for slot in slots])
            else:
                self.rounds.append(slots)

    def _joined(self) -> Session:
        first = self.sessions[0]
        joined = Session(first.kind, first.title, first.source, first.id, first.created)
        joined.order, joined.study = first.order, first.study
        for number, session in enumerate(self.sessions):
            joined.models |= session.models
            joined.probes |= session.probes
            joined.plans += session.plans
            for trial in session.replies:
                if self._homes[trial.id] == number and _belongs(trial, joined):
                    for attempt in session.attempts[trial.id]:
                        joined.add_trial(attempt)
                    joined.set_bookmark(trial.id, trial.id in session.bookmarks)
                    if session.kind is Kind.SELECTION:  # so that no tally passes for a sample
                        joined.kind = Kind.SELECTION
        return joined


def names_of(files: Iterable[Path]) -> list[str]:
    """A name for each session, from its file's. No folder is named, as a page may be public."""
    stems = [file.stem for file in files]
    return [
        stem if stems.count(stem) == 1 else f"{stem} #{number}"
        for number, stem in enumerate(stems, 1)
    ]


def _homes(sessions: Sequence[Session]) -> dict[str, int]:
    """A trial that is in two sessions is shown once: from the first in which it was answered."""
    homes: dict[str, int] = {}
    for number, session in enumerate(sessions):
        for trial_id in session.attempts:
            earlier = sessions[homes.setdefault(trial_id, number)].trial(trial_id)
            if session.trial(trial_id).answered and not earlier.answered:
                homes[trial_id] = number
    return homes


def _belongs(trial: Trial, joined: Session) -> bool:
    """Two copies of a session may differ in an answer, and a follow-up is about only one."""
    if not trial.earlier:
        return True
    shown = joined.attempts.get(trial.earlier.id)
    return shown is not None and shown[-1].response == trial.earlier.response


def _by_prompt(rounds: Sequence[Sequence[Slot]]) -> dict[object, list[int]]:
    """The places of the rounds. One with controls has several prompts, and stands alone."""
    places: dict[object, list[int]] = {}
    for index, slots in enumerate(rounds):
        # An imported answer has no messages, so its stimulus has to stand for them.
        prompts = {slot.prompt.messages or slot.prompt.stimulus for slot in slots}
        if len(prompts) == 1:
            places.setdefault(prompts.pop(), []).append(index)
    return places


def _in_playing_order(session: Session) -> list[Slot]:
    """Plan by plan, in the preset's order or else by level. A plan runs them interleaved."""
    slots = [trial.slot for trial in session.trials]
    if session.kind is Kind.SELECTION:
        return slots
    plans = {plan.id: number for number, plan in enumerate(session.plans)}
    models = {model_id: number for number, model_id in enumerate(session.models)}
    told = {(plan.id, text): n for plan in session.plans for n, text in enumerate(plan.sentences)}
    levels, conditions = list(LEVELS), list(Condition)

    def place(slot: Slot) -> tuple[object, ...]:
        stimulus = slot.prompt.stimulus
        sentence = (levels.index(stimulus.level), stimulus.length, stimulus.origin)
        # With controls a round is one model, and its repeats stay together.
        round_ = (slot.prompt.wording, slot.sole_model, slot.repeat, slot.round)
        pane = (models[slot.model.id], conditions.index(stimulus.condition))
        return (
            plans.get(slot.plan, 0),
            told.get((slot.plan, stimulus.origin), 0),
            *sentence,
            *round_,
            *pane,
        )

    return sorted(slots, key=place) + _only_probed(session)


def _only_probed(session: Session) -> list[Slot]:
    """A round with no trial, for each stimulus that has nothing but probes."""
    asked, rounds = {trial.stimulus for trial in session.trials}, dict[str, list[Slot]]()
    for probe in () if session.study.chooses_trials and asked else session.probes.values():
        if probe.stimulus not in asked:
            name = f"probe-{probe.prompt.id}"
            slot = Slot(f"{name}-{probe.model.id}", name, probe.model, probe.prompt, 0)
            rounds.setdefault(name, []).append(slot)
    return [slot for slots in rounds.values() for slot in slots]
