"""A round: the trials that are shown side by side."""

from collections.abc import Iterable

from semdec_tui.experiment.trial import Slot

MAX_PANES = 6


def in_rounds(slots: Iterable[Slot]) -> list[list[Slot]]:
    """Neighbouring slots of one round go side by side, as many as a screen holds."""
    rounds: list[list[Slot]] = []
    for slot in slots:
        if not rounds or rounds[-1][0].round != slot.round or len(rounds[-1]) == MAX_PANES:
            rounds.append([])
        rounds[-1].append(slot)
    return rounds
