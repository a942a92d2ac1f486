"""What requests cost."""

from collections.abc import Iterable
from typing import NamedTuple

from semdec_tui.experiment.session import Session
from semdec_tui.text import count, dollars


class Spending(NamedTuple):
    dollars: float
    estimated: bool  # some of it is from a list of prices, and not from the provider
    unknown: int  # answers whose cost is not known
    guessed: float = 0.0  # more, at a cautious estimate, for requests that gave no usage

    @classmethod
    def of(cls, sessions: Iterable[Session]) -> "Spending":
        """Failed attempts and the replies of a judge or a writer are billed too."""
        sessions = sorted(sessions, key=lambda session: len(session.expenses))
        latest = {session.id: session for session in sessions}.values()
        expenses = [each for session in latest for each in session.expenses]
        attempts = {
            (each.id, each.attempt): each
            for session in sessions
            for own in list(session.attempts.values())
            for each in own
        }.values()
        paid = [each for each in attempts if not each.model.is_embedded]
        known = [each.cost for each in paid]
        known += [each.cost for each in expenses if not each.estimated]
        guessed = [each.usage.get("estimated") for each in paid]
        guessed += [each.cost for each in expenses if each.estimated]
        return cls(
            sum(filter(None, known)),
            any(each.usage.get("priced") for each in paid),
            sum(t.answered and t.cost is None and "estimated" not in t.usage for t in paid),
            sum(filter(None, guessed)),
        )

    @property
    def most(self) -> float:
        """What a budget counts."""
        return self.dollars + self.guessed

    @property
    def words(self) -> str:
        """Empty where nothing is known to have been spent."""
        if not self.most:
            return ""
        words = dollars(self.most)
        if self.estimated or self.guessed:
            words = f"about {words}"
        if self.guessed:
            words += (
                f" ({dollars(self.guessed)} of it a cautious guess, where the usage was missing)"
            )
        if self.unknown:
            words += f", and an unknown amount on {count(self.unknown, 'answer')}"
        return words
