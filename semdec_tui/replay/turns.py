"""The follow-ups of a round, in turns: the same words, said at the same point to each model."""

from collections.abc import Iterable
from typing import NamedTuple

from semdec_tui.experiment.trial import Slot


class FollowUpTurn(NamedTuple):
    text: str
    slots: list[Slot]


def in_turns(follow_ups: Iterable[Slot]) -> list[FollowUpTurn]:
    """Each follow-up has to come after the one that it follows."""
    said: dict[str, tuple[str, ...]] = {}  # by trial id, all that the user has said so far
    turns: dict[tuple[str, ...], FollowUpTurn] = {}
    for slot in follow_ups:
        said[slot.id] = (*said.get(slot.follows, ()), slot.follow_up)
        turns.setdefault(said[slot.id], FollowUpTurn(slot.follow_up, [])).slots.append(slot)
    return list(turns.values())
