"""The sentences on offer in the app: a preset's, with the user's own beside them."""

from semdec_tui import paths
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.fit import fit
from semdec_tui.experiment.preset import Preset
from semdec_tui.experiment.stimulus import LEVELS, Condition, Stimulus
from semdec_tui.store.presets.files import load_preset
from semdec_tui.store.remembered import remember_sentences, typed_sentences


class Sentences:
    def __init__(self, preset: Preset) -> None:
        self.preset = preset
        self.notices: list[str] = []
        self.own: list[Stimulus] = []
        for path in sorted(paths.user_presets_dir().glob("*.toml")):
            try:
                for stimulus in load_preset(str(path)).stimuli:
                    self.add(stimulus)
            except SemdecError as error:
                self.notices.append(str(error))
        for stimulus in typed_sentences():
            self.add(stimulus)

    @property
    def stimuli(self) -> list[Stimulus]:
        """Level by level."""
        order = list(LEVELS)
        return sorted([*self.preset.stimuli, *self.own], key=lambda each: order.index(each.level))

    @property
    def showpiece(self) -> Stimulus:
        """The sentence to open on: the paper's own example, if it is here."""
        stimuli = self.preset.stimuli
        return next((s for s in stimuli if (s.level, s.length) == ("4b", 11)), stimuli[0])

    def add(self, stimulus: Stimulus) -> None:
        if stimulus not in self.own and stimulus not in self.preset.stimuli:
            self.own.append(stimulus)

    def remember(self, stimulus: Stimulus) -> None:
        """Add a typed sentence, for later launches too."""
        if stimulus not in self.own and stimulus not in self.preset.stimuli:
            remember_sentences([*typed_sentences(), stimulus])
        self.add(stimulus)

    def forget(self, stimulus: Stimulus) -> None:
        if stimulus not in (typed := typed_sentences()) or stimulus not in self.own:
            raise SemdecError("Only a typed sentence can be removed here, and this is a preset's.")
        remember_sentences(each for each in typed if each != stimulus)
        self.own.remove(stimulus)

    def level(self, level: str) -> list[Stimulus]:
        """The preset's alone where it has any, so that a level means what it does in `run`."""
        theirs = [each for each in self.preset.stimuli if each.level == level]
        return theirs or [each for each in self.own if each.level == level]

    def original(self, stimulus: Stimulus) -> Stimulus:
        """The stimulus itself or, for a control, the sentence that it was made from."""
        if stimulus.condition is Condition.SENTENCE:
            return stimulus
        place = self.place(stimulus)
        if place is None:
            return fit(stimulus.origin.split(), stimulus.calculation, lures=stimulus.lures)
        return self.stimuli[place]

    def place(self, stimulus: Stimulus) -> int | None:
        """Its index in `stimuli`. A fresh draw has the place of the sentence it was drawn for."""
        stimuli = self.stimuli
        if stimulus in stimuli:
            return stimuli.index(stimulus)
        same = (stimulus.level, stimulus.origin)
        return next((i for i, s in enumerate(stimuli) if (s.level, s.origin) == same), None)
