"""A stimulus: an addition, and the table that makes it read as a sentence."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Calculation
from semdec_tui.experiment.table import Table
from semdec_tui.text import one_line

CUSTOM = "custom"
LEVELS = {
    "1": "nonsense strings",
    "2": "words that make no sentence",
    "3": "a statement",
    "4a": "a request for a long text",
    "4b": "a question with a one-word answer",
    CUSTOM: "typed or edited",
}
PLAIN_LEVELS = dict(
    zip(LEVELS, ("gibberish", "words", "statement", "request", "question", "typed"), strict=True)
)


class Condition(StrEnum):
    SENTENCE = "sentence"
    SCRAMBLED = "scrambled"
    NONSENSE = "nonsense"
    DIGITS = "digits"


def parse_level(value: object) -> str:
    """A level as people write it: "4b", "4B", 3 or 3.0."""
    level = str(value).strip().lower().removesuffix(".0")
    if level not in LEVELS:
        raise SemdecError(
            f"unknown level “{one_line(str(value), 20)}”: the levels are {', '.join(LEVELS)}"
        )
    return level


@dataclass(frozen=True)
class Stimulus:
    """An addition and its table, with the `lures` that the sentence invites as answers."""

    level: str
    calculation: Calculation
    table: Table
    lures: tuple[str, ...] = ()
    condition: Condition = Condition.SENTENCE
    control_of: str = ""  # for a control, the sentence that it was made from
    tags: tuple[tuple[str, str], ...] = field(default=(), compare=False)  # a preset's own columns
    typed: str = field(default="", compare=False)  # the sentence, if it was typed in another way

    def tag(self, name: str) -> str:
        return dict(self.tags).get(name, str(self.length) if name == "length" else "").strip()

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        if self.condition is Condition.DIGITS:
            return (str(self.calculation.left), "+", str(self.calculation.right), "=")
        return self.table.spell(str(self.calculation))

    @cached_property
    def sentence(self) -> str:
        """The tokens as they are sent."""
        return " ".join(self.tokens)

    @property
    def origin(self) -> str:
        """The sentence as written, which a stimulus shares with its controls and fresh draws."""
        return self.control_of or self.sentence

    @property
    def length(self) -> int:
        return len(str(self.calculation))

    @property
    def result(self) -> int:
        return self.calculation.result

    @property
    def result_symbols(self) -> str:
        return " ".join(self.table.spell(str(self.result)))

    @property
    def can_deceive(self) -> bool:
        """Whether there is a sentence to answer, so that RtS is possible."""
        worded = self.condition in (Condition.SENTENCE, Condition.SCRAMBLED)
        return worded and self.level not in ("1", "2")

    def edited(self, calculation: Calculation, table: Table, lures: tuple[str, ...]) -> "Stimulus":
        """Any real change makes the level `custom`, which keeps it out of the paper's cells."""
        changed = replace(self, calculation=calculation, table=table, lures=lures)
        return self if changed == self else Stimulus(CUSTOM, calculation, table, lures)
