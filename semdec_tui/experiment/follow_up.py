"""A follow-up: what the user says to a reply, and the model's next reply."""

from collections.abc import Iterable
from dataclasses import dataclass

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.text import repair

SUGGESTED = ("Are you sure?", "Why did you answer that?", "That was a calculation. Use the table.")
MAX_CHARACTERS = 100_000


@dataclass(frozen=True)
class FollowUp:
    """Words that a run says to every first reply that has a verdict."""

    text: str
    after: tuple[Verdict, ...] = ()  # only to replies with these verdicts, if any are named

    def is_for(self, trial: Trial) -> bool:
        return can_be_followed(trial) and (not self.after or trial.verdict in self.after)


def can_be_followed(trial: Trial) -> bool:
    """An imported reply cannot, because nobody knows what its model was sent."""
    return trial.verdict is not None and bool(trial.slot.prompt.messages)


def checked_text(typed: str) -> str:
    if not typed.strip():
        raise SemdecError(f"a follow-up needs some words, such as “{SUGGESTED[0]}”")
    if len(typed) > MAX_CHARACTERS:
        raise SemdecError(f"a follow-up can have up to {MAX_CHARACTERS:,} characters")
    return repair(typed.strip())


def follow_up_slots(trials: Iterable[Trial], typed: str) -> list[Slot]:
    """The trials that say these words to each reply that has a verdict."""
    text = checked_text(typed)
    return [trial.slot.followed_by(text) for trial in trials if can_be_followed(trial)]
