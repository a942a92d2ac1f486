"""A named set of stimuli."""

from collections.abc import Collection
from dataclasses import dataclass

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.prompt import PAPER, WORDINGS, Wording
from semdec_tui.experiment.stimulus import Stimulus, parse_level


@dataclass(frozen=True)
class Preset:
    name: str
    stimuli: tuple[Stimulus, ...]
    wordings: tuple[Wording, ...] = ()
    description: str = ""

    def select(self, levels: Collection[object] = (), lengths: Collection[int] = ()) -> "Preset":
        wanted = {parse_level(level) for level in levels}
        chosen = tuple(
            stimulus
            for stimulus in self.stimuli
            if (not wanted or stimulus.level in wanted)
            and (not lengths or stimulus.length in lengths)
        )
        if not chosen:
            has_levels = ", ".join(sorted({stimulus.level for stimulus in self.stimuli}))
            has_lengths = ", ".join(map(str, sorted({each.length for each in self.stimuli})))
            raise SemdecError(
                f"no stimulus of {self.name} matches: it has the levels {has_levels} "
                f"and the lengths {has_lengths}"
            )
        return Preset(self.name, chosen, self.wordings, self.description)

    @property
    def known_wordings(self) -> dict[str, Wording]:
        return WORDINGS | {wording.name: wording for wording in self.wordings}

    def choose_wordings(self, names: Collection[str] = ()) -> tuple[Wording, ...]:
        """The named wordings; with none named, the preset's own, or else the paper's."""
        known = self.known_wordings
        for name in names:
            if name not in known:
                raise SemdecError(f"unknown wording “{name}”: choose from {', '.join(known)}")
        return tuple(known[name] for name in dict.fromkeys(names)) or self.wordings or (PAPER,)
