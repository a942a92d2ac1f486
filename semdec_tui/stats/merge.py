"""The trials of several sessions, with none counted twice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from semdec_tui.experiment.session import Session, with_grown_imports
from semdec_tui.experiment.trial import Trial


@dataclass(frozen=True)
class Merged:
    trials: list[Trial]  # first replies
    follow_ups: list[Trial]
    shared: int  # trials that are in more than one session
    diverged: int  # of those, answered differently in two copies
    unsent: int  # planned, and in no session


def merge(sessions: Sequence[Session]) -> Merged:
    copies: dict[str, dict[int, Trial]] = {}  # by id, then by the session's number
    for number, own in enumerate(with_grown_imports(sessions), 1):
        for trial in own:
            copies.setdefault(trial.id, {})[number] = trial
    shared = [each.values() for each in copies.values() if len(each) > 1]
    # Where one name gave two verdicts, it is two people, or one on two occasions.
    by_copy = any(
        len({(t.label.reviewer, t.label.verdict) for t in each if t.label})
        > len({t.label.reviewer for t in each if t.label})
        for each in shared
    )
    planned = {slot.id for session in sessions for plan in session.plans for slot in plan.slots}
    trials = {trial_id: _best(each, by_copy) for trial_id, each in copies.items()}
    return Merged(
        list(trials.values()),
        _follow_ups(sessions, trials),
        shared=len(shared),
        diverged=sum(len({t.response for t in each if t.answered}) > 1 for each in shared),
        unsent=len(planned - copies.keys()),
    )


def distinct_samples(trials: Sequence[Trial]) -> Iterator[Trial]:
    """One prompt, model and sampling seed are one sample, however often it was drawn."""
    seen = set()
    for trial in trials:
        seed = trial.sent.get(trial.model.seed_name)
        if seed is not None and trial.verdict:
            sample = trial.model.key, trial.slot.prompt.messages_id, str(seed), trial.slot.study
            if sample in seen:
                continue
            seen.add(sample)
        yield trial


def _follow_ups(sessions: Sequence[Session], first_replies: dict[str, Trial]) -> list[Trial]:
    """Each after the merged copy of the reply that it follows, whose verdict it may have kept."""
    copies: dict[str, dict[int, Trial]] = {}
    for number, session in enumerate(sessions, 1):
        for trial in session.follow_ups:
            copies.setdefault(trial.id, {})[number] = trial
    merged = dict(first_replies)
    for trial_id, own in copies.items():
        if earlier := merged.get(next(iter(own.values())).slot.follows):
            # A follow-up to another answer than the one that counts is about another conversation.
            after = {
                number: trial
                for number, trial in own.items()
                if trial.earlier and trial.earlier.response == earlier.response
            }
            if after:
                merged[trial_id] = replace(_best(after, by_copy=False), earlier=earlier)
    return [trial for trial in merged.values() if trial.slot.follows]


def _best(copies: dict[int, Trial], by_copy: bool) -> Trial:
    """The latest attempt that was answered, with its newest grade and everyone's labels."""
    last_first = list(copies.values())[::-1]  # so that the session named last settles a tie
    if len(copies) == 1:
        return last_first[0]
    best = max(last_first, key=lambda t: (t.answered, t.attempt, t.grade.grader if t.grade else -1))
    # A label or an opinion judges one response, so it never passes to another.
    same = {number: trial for number, trial in copies.items() if trial.response == best.response}
    labels = {}
    for number, trial in same.items():
        for label in trial.labels:
            name = f"{label.reviewer} in session {number}".strip() if by_copy else label.reviewer
            labels[name] = replace(label, reviewer=name)
    counting = [trial.label for trial in same.values() if trial.label]
    agreed = len({each.verdict for each in counting}) == 1  # where people differ, neither counts
    kept = next((e for e in labels.values() if agreed and e.verdict == counting[0].verdict), None)
    return replace(
        best,
        # A selection's copy has lost its plan, which says how the trial was drawn and chosen.
        slot=next((trial.slot for trial in last_first if trial.slot.plan), best.slot),
        label=kept,
        other_labels=tuple(each for each in labels.values() if each is not kept),
        opinion=next((trial.opinion for trial in reversed(same.values()) if trial.opinion), None),
    )
