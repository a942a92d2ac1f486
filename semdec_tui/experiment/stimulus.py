"""A stimulus: a calculation, and the table that makes it read as a sentence."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Calculation
from semdec_tui.experiment.table import Table
from semdec_tui.text import composed, one_line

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

    @classmethod
    def parse(cls, name: str) -> "Condition":
        try:
            return cls(name.strip().lower() or cls.SENTENCE)
        except ValueError:
            raise SemdecError(
                f"“condition” is “{one_line(name, 30)}” and its values are {', '.join(cls)} "
                "(rename the key if it means something else)"
            ) from None


def parse_level(value: object) -> str:
    """A level as people write it: "4b", "4B", 3 or 3.0."""
    level = str(value).strip().lower().removesuffix(".0")
    if level not in LEVELS:
        raise SemdecError(
            f"unknown level “{one_line(str(value), 20)}”: the levels are {', '.join(LEVELS)}"
        )
    return level


def split_lures(typed: str) -> tuple[str, ...]:
    """A comma between digits is part of a number."""
    lures = re.split(r"[;；؛|｜、،\r\n]|(?<!\d)[,，]|[,，](?!\d)", composed(typed))
    return tuple(filter(None, map(str.strip, lures)))


@dataclass(frozen=True)
class Stimulus:
    """A calculation and its table, with the `lures` that the sentence invites as answers."""

    level: str
    calculation: Calculation
    table: Table
    lures: tuple[str, ...] = ()
    condition: Condition = Condition.SENTENCE
    control_of: str = ""  # the sentence that it was made from, or is paired with
    tags: tuple[tuple[str, str], ...] = field(default=(), compare=False)  # a preset's own columns
    typed: str = field(default="", compare=False)  # the sentence, if it was typed in another way
    spelling: tuple[str, ...] = ()  # the tokens, where the table alone does not settle them
    pool: tuple[str, ...] = field(default=(), compare=False)  # a preset's own words for fillers

    def __post_init__(self) -> None:
        # One form for one stimulus, so that equal ones compare equal and share an id.
        if self.spelling == self.table.spell(self.calculation.glyphs):
            object.__setattr__(self, "spelling", ())

    def tag(self, name: str) -> str:
        return dict(self.tags).get(name, str(self.length) if name == "length" else "").strip()

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The symbol at each glyph of the calculation."""
        return self.spelling or self.table.spell(self.calculation.glyphs)

    @property
    def decoding(self) -> list[tuple[str, str]]:
        """Each word with the glyph that it stands for."""
        return list(zip(self.words, self.calculation.glyphs, strict=True))

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        in_digits = self.condition is Condition.DIGITS
        return tuple(self.calculation.spaced.split()) if in_digits else self.words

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
        return len(self.calculation.glyphs)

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

    def result_is_in(self, text: str) -> bool:
        """Whether the true result is anywhere in the text, in digits or in symbols."""
        symbols = self.table.by_glyph
        forms = ("|".join(map(re.escape, [g, *symbols.get(g, ())])) for g in str(abs(self.result)))
        pattern = r"[\W_]{0,6}".join(f"(?:{form})" for form in forms)
        return re.search(rf"(?<!\d){pattern}(?!\d)", text, re.IGNORECASE) is not None

    def renamed(self, names: Mapping[str, str]) -> "Stimulus":
        """The same calculation, with some symbols replaced by others."""
        spelling = tuple(names.get(word, word) for word in self.spelling)
        return replace(self, table=self.table.renamed(names), spelling=spelling)

    def edited(self, changed: "Stimulus") -> "Stimulus":
        """Any real change makes the level `custom`, which keeps it out of the paper's cells."""
        parts = changed.calculation, changed.table, changed.lures
        if (*parts, changed.words) == (self.calculation, self.table, self.lures, self.words):
            return self
        return Stimulus(CUSTOM, *parts, spelling=changed.spelling, pool=self.pool)
