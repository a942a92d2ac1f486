"""Which stimuli a job takes, and in which wordings."""

import contextlib
from dataclasses import dataclass, replace

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Calculation, Operation
from semdec_tui.experiment.fit import fit
from semdec_tui.experiment.preset import Preset
from semdec_tui.experiment.stimulus import CUSTOM, Stimulus
from semdec_tui.experiment.wording import PAPER, Wording
from semdec_tui.store.presets.files import load_preset
from semdec_tui.store.wordings import find_wordings


@dataclass(frozen=True)
class Selection:
    preset: str | Preset | None = None  # by default, the job's usual one
    level: tuple[str | int, ...] = ()
    length: tuple[int, ...] = ()
    sentence: str | None = None  # in place of a preset
    calculation: str | None = None
    lure: tuple[str, ...] = ()
    operation: tuple[str, ...] = ()
    terms: int | None = None
    wording: tuple[str | Wording, ...] = ()

    def __post_init__(self) -> None:
        typed = self.sentence is not None
        for flag in ("preset", "level", "length"):
            if typed and getattr(self, flag) not in (None, [], ()):
                raise SemdecError(
                    f"--{flag} chooses from a preset, so it cannot go with --sentence"
                )
        for flag in ("calculation", "lure"):
            if not typed and getattr(self, flag) not in (None, [], ()):
                raise SemdecError(f"--{flag} needs --sentence")

    def chosen(self) -> tuple[Preset, tuple[Wording, ...]]:
        before = self._narrowed("paper")
        preset = self._calculated(before)
        if self.calculation is not None and preset.stimuli != before.stimuli:
            raise SemdecError(
                f"{self.calculation} is pinned, and has another operation or number of terms"
            )
        return preset, self._wordings(preset)

    def long_enough(self, usual_preset: str) -> tuple[Preset, tuple[Wording, ...]]:
        """Less the sentences that are too short for the calculation."""
        preset, fitting = self._narrowed(usual_preset), list[Stimulus]()
        for stimulus in preset.stimuli:
            with contextlib.suppress(SemdecError):
                fitting += self._calculated(replace(preset, stimuli=(stimulus,))).stimuli
        stimuli = fitting or self._calculated(preset).stimuli  # which says why none fits
        return replace(preset, stimuli=tuple(stimuli)), self._wordings(preset)

    def _wordings(self, preset: Preset) -> tuple[Wording, ...]:
        """With none named, the preset's own, or else the paper's."""
        return find_wordings(self.wording, preset.known_wordings) or preset.wordings or (PAPER,)

    def _narrowed(self, usual: str) -> Preset:
        if self.sentence is None:
            preset = usual if self.preset is None else self.preset
            whole = load_preset(preset) if isinstance(preset, str) else preset
            return whole.select(self.level, self.length)
        pinned = None if self.calculation is None else Calculation.parse(self.calculation)
        lures = dict.fromkeys(filter(None, map(str.strip, self.lure)))
        return Preset(CUSTOM, (fit(self.sentence, pinned, lures=lures),))

    def _calculated(self, preset: Preset) -> Preset:
        if not self.operation and self.terms is None:
            return preset
        return preset.calculated(list(map(Operation.parse, self.operation)), self.terms)
