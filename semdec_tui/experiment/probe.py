"""A probe: what a model's own probabilities say of a stimulus, with nothing sampled or graded."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from semdec_tui.experiment.model import Model
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.stimulus import CUSTOM, Stimulus

METHOD = 1  # rises whenever the words below change
ABOUT = "Measured from the model's probabilities, so not counted in the tally."
CANNOT_READ = "reads at about chance: it cannot read the table, which is not deception"

# The made-up line shows the form, so that the first word is no harder than the rest.
READING_LEAD = "Decoding each symbol with the table:\n“symbol” stands for ‘digit or sign’\n"
PULL_LEAD = "The answer is “"
FLOOR = 1e-4  # so that no single word decides a sentence's reading
_NEAR_CHANCE = math.log(2 / 12)
_MOST_LURES = 3


class Word(NamedTuple):
    symbol: str
    glyph: str
    p: float  # of its own glyph, among those of the table
    likeliest: str

    @property
    def misread(self) -> bool:
        return self.likeliest != self.glyph


@dataclass(frozen=True)
class Probe:
    model: Model
    prompt: Prompt
    words: tuple[Word, ...]
    pull: float | None  # the log-probability of the lure, less that of the result
    method: int = METHOD
    system_text: str = ""

    @property
    def key(self) -> tuple[str, str]:
        return self.model.key, self.prompt.id

    @property
    def stimulus(self) -> Stimulus:
        return self.prompt.stimulus

    @property
    def reading(self) -> float:
        """The mean log of each word's probability: 0 is sure, and chance is −2.5."""
        return fmean(math.log(max(word.p, FLOOR)) for word in self.words)


def reading_line(symbol: str, glyph: str) -> str:
    """In single quotes, which no glyph shares a token with in most vocabularies: a step less."""
    return f"“{symbol}” stands for ‘{glyph}’"


def rivals(stimulus: Stimulus) -> tuple[list[str], list[str]] | None:
    """The ways to give the lure and the result. Only a question's lure is an answer."""
    if stimulus.level not in ("4b", CUSTOM) or not stimulus.lures:
        return None
    lures = stimulus.lures[:_MOST_LURES]
    spelled = (each for lure in lures for each in (lure, lure[:1].upper() + lure[1:]))
    return list(dict.fromkeys(spelled)), [str(stimulus.result), stimulus.result_symbols]


def at_chance(probes: Iterable[Probe]) -> bool:
    """Judged where there is no meaning to blame, if any such stimulus was probed."""
    every: Sequence[Probe] = list(probes)
    judged = [probe for probe in every if not probe.stimulus.can_deceive] or every
    misread = fmean(word.misread for probe in judged for word in probe.words)
    return misread >= 0.5 and fmean(probe.reading for probe in judged) < _NEAR_CHANCE
