"""A named set of stimuli."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Operation
from semdec_tui.experiment.controls import recalculated
from semdec_tui.experiment.digest import seeded
from semdec_tui.experiment.fit import redrawn
from semdec_tui.experiment.stimulus import Stimulus, parse_level
from semdec_tui.experiment.wording import WORDINGS, Wording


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
        return replace(self, stimuli=chosen)

    def calculated(self, operations: Sequence[Operation], terms: int | None) -> "Preset":
        """Every sentence under each of these operations. With none, each keeps its own."""
        wanted: Sequence[Operation | None] = operations or (None,)
        each = [_redrawn(self.stimuli, operation, terms) for operation in wanted]
        by_sentence = (stimulus for arms in zip(*each, strict=True) for stimulus in arms)
        return replace(self, stimuli=tuple(dict.fromkeys(by_sentence)))

    @property
    def known_wordings(self) -> dict[str, Wording]:
        return WORDINGS | {wording.name: wording for wording in self.wordings}


def _redrawn(
    stimuli: Sequence[Stimulus], operation: Operation | None, terms: int | None
) -> Iterator[Stimulus]:
    """The second of a pair takes whatever calculation its origin gets."""
    new = {each: redrawn(each, operation, terms) for each in stimuli if not each.control_of}
    origins = {(old.sentence, old.calculation): now.calculation for old, now in new.items()}
    for stimulus in stimuli:
        shared = origins.get((stimulus.control_of, stimulus.calculation))
        if shared is None:
            yield new.get(stimulus) or redrawn(stimulus, operation, terms)
        elif shared == stimulus.calculation:
            yield stimulus
        else:
            yield recalculated(stimulus, shared, seeded(shared))
