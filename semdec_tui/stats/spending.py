"""What requests cost."""

from collections.abc import Iterable
from typing import NamedTuple

from semdec_tui.experiment.session import Session
from semdec_tui.text import count, dollars


class Spending(NamedTuple):
    dollars: float
    estimated: bool  # some of it is from a list of prices, and not from the provider
    unknown: int  # answers whose cost is not known

    @classmethod
    def of(cls, sessions: Iterable[Session]) -> "Spending":
        """Failed attempts and the replies of a judge or a writer are billed too."""
        sessions = list(sessions)
        hunts = {session.id: session.hunt for session in sessions if session.hunt}.values()
        written = sum(each.cost or 0 for hunt in hunts for each in hunt.candidates)
        attempts = {
            (each.id, each.attempt): each
            for session in sessions
            for own in list(session.attempts.values())
            for each in own
        }.values()
        judged = sum(each.opinion.cost or 0 for each in attempts if each.opinion)
        paid = [each for each in attempts if each.model.provider != "local"]
        return cls(
            sum(each.cost or 0 for each in paid) + judged + written,
            any(each.usage.get("priced") for each in paid),
            sum(each.answered and each.cost is None for each in paid),
        )

    @property
    def words(self) -> str:
        """Empty where nothing is known to have been spent."""
        more = f", and an unknown amount on {count(self.unknown, 'answer')}" if self.unknown else ""
        return f"{'about ' * self.estimated}{dollars(self.dollars)}{more}" if self.dollars else ""
