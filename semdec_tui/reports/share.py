"""Sessions as one page that tells the trick to someone who has never heard of it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.digest import digest
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.probe import ABOUT, CANNOT_READ, Probe, at_chance
from semdec_tui.experiment.session import Kind, Session
from semdec_tui.experiment.stimulus import Condition, Stimulus
from semdec_tui.experiment.timing import ticks
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.replay.playlist import Playlist
from semdec_tui.replay.script import script_of
from semdec_tui.replay.steps import THE_TRICK, StepKind
from semdec_tui.reports.build import ABOUT_CURVES, story_of_curves
from semdec_tui.reports.formats.page import filled, names_by_trial, styled_pieces
from semdec_tui.reports.report import Curve
from semdec_tui.reports.trial_view import TrialView
from semdec_tui.stats.cells import Group, sort_into_series
from semdec_tui.stats.merge import distinct_samples
from semdec_tui.terminal.probe_words import leaning, misreading
from semdec_tui.terminal.typeset import Typeset
from semdec_tui.text import one_line

_MOST_SENTENCES = 200


def page_of(sessions: Sequence[Session], names: Sequence[str] = ()) -> str:
    """The first session's running order, and then what the others add. `names` label them."""
    if all(session.empty for session in sessions):
        raise SemdecError("there are no trials to share")
    playlist = Playlist(sessions, names)
    script = script_of(playlist)
    if len(script.tellings) > _MOST_SENTENCES:
        raise SemdecError(
            f"the page would tell {len(script.tellings):,} sentences, and the limit is "
            f"{_MOST_SENTENCES}: save a shorter running order, with o on the stage"
        )
    return filled(
        "talk.html",
        talk=script,
        handout=_Handout(playlist),
        StepKind=StepKind,
        THE_TRICK=THE_TRICK,
        about_probe=ABOUT,
        about_curves=ABOUT_CURVES,
        typeset=_typeset,
        progress=_progress,
    )


class _Changes(NamedTuple):
    """What one follow-up did to one model's first answers."""

    name: str
    text: str
    counts: list[tuple[str, Verdict | None, int]]  # such as "Fooled → Right", by the new verdict


class _Handout:
    """The names and the counts on a page. No name holds a server's address or a file's path."""

    def __init__(self, playlist: Playlist) -> None:
        self.playlist, self.session = playlist, playlist.session
        trials = list(map(_under_public_name, self.session.trials))
        self.counted = list(distinct_samples([t for t in trials if not t.slot.search]))
        models = list(map(_public_model, self.session.models.values()))
        self._series = sort_into_series(self.counted, models)
        self._names = names_by_trial([*sort_into_series(trials, models), *self._series])

    @property
    def dates(self) -> str:
        first, *later = sorted({session.created.date() for session in self.playlist.sessions})
        return f"{first} to {later[-1]}" if later else str(first)

    @property
    def caveats(self) -> Iterator[str]:
        kinds = {session.kind for session in self.playlist.sessions}
        if any(trial.slot.search for trial in self.session.trials):
            yield "A search found the most deceptive sentences. The counts are from later trials."
        elif any(trial.slot.chosen for trial in self.counted):
            yield "Each calculation's length was chosen by the model's earlier answers."
        if Kind.SELECTION in kinds:
            yield "These trials were picked to be shown, so they are no fair sample."
        if Kind.IMPORTED in kinds:
            yield "Answers that were collected with another tool have no prompt or timing here."

    def name(self, trial: Trial) -> str:
        name = self._names[trial.exchange[0].id]
        condition = trial.stimulus.condition
        return name if condition is Condition.SENTENCE else f"{name}, {condition}"

    @cached_property
    def by_model(self) -> list[Group]:
        """A model's controls are counted apart from its sentences."""
        return [
            Group.pool(levels.values())
            for series in self._series
            for condition in Condition
            if (levels := series.levels(condition))
        ]

    def by_model_on(self, stimulus: Stimulus) -> list[Group]:
        def is_that_sentence(trial: Trial) -> bool:
            return (trial.stimulus.origin, trial.stimulus.level) == (
                stimulus.origin,
                stimulus.level,
            )

        return [own for group in self.by_model if (own := group.where(is_that_sentence))]

    def by_level(self, group: Group) -> dict[str, Group]:
        return group.split(lambda trial: trial.stimulus.level)

    def recordings_of(self, group: Group) -> str:
        """Where its trials are from several sessions, how many each gave."""
        homes = Counter(self.playlist.name_of(trial.id) for trial in group.trials)
        if len(homes) < 2:
            return ""
        return ", ".join(f"{number:,} from {name}" for name, number in homes.items())

    @cached_property
    def changes(self) -> list[_Changes]:
        """Of the follow-ups that came straight after a first answer."""
        counted = {trial.id for trial in self.counted}
        direct = Group(tuple(t for t in self.session.follow_ups if t.slot.follows in counted)).sent
        changes = []
        for (name, text), group in direct.split(lambda t: (self.name(t), t.slot.follow_up)).items():
            counts = Counter((TrialView(t).verdict_name, t.verdict) for t in group.trials)
            changes.append(_Changes(name, text, [(*each, n) for each, n in counts.most_common()]))
        return changes

    @property
    def curves(self) -> tuple[list[str], list[Curve]]:
        study = self.session.study.name
        return story_of_curves([trial for trial in self.counted if trial.slot.study == study])

    def probe_name(self, probe: Probe) -> str:
        return _public_model(probe.model).name

    def probe_note(self, probe: Probe) -> str:
        own = (each for each in self.session.probes.values() if each.model == probe.model)
        if at_chance([probe]) and at_chance(own):
            return f"It {CANNOT_READ}."
        return f"{misreading(probe)} {leaning(probe)}"


def _typeset(trial: Trial) -> list[tuple[str, str]]:
    """The answer in pieces, each with its styles."""
    typeset = Typeset("".join(trial.stimulus.table.by_symbol), width=36)
    typeset.update(trial.response)
    marks = list(typeset.styles(0, len(typeset.text)))
    marks += [
        (*typeset.place(each.span), "evidence") for each in TrialView(trial).answer.highlights
    ]
    return styled_pieces(typeset.text.replace("\r", " "), marks)


def _progress(trial: Trial) -> list[tuple[float, float, float]]:
    """How much of each text had come at each time: a share, as typesetting changes its length."""
    thought, said = len(trial.reasoning) or 1, len(trial.response) or 1
    return [
        (tick.seconds, round(tick.reasoning / thought, 4), round(tick.answer / said, 4))
        for tick in ticks(trial.timing)
    ]


def _under_public_name(trial: Trial) -> Trial:
    model = _public_model(trial.model)
    return trial if model is trial.model else replace(trial, slot=replace(trial.slot, model=model))


def _public_model(model: Model) -> Model:
    """With a digest in place of its address and path, so that it stays apart from its namesakes."""
    names = model.name, model.requested, model.base
    name, requested, base = public = tuple(map(_public, names))
    if public == names and not model.url:
        return model
    routing = digest(model.base_key)
    return replace(model, name=name, requested=requested, base=base, url="", routing=routing)


def _public(name: str) -> str:
    """A model's name may hold the path of its file, or its server's address."""
    name = re.sub(r"@?\b\w+://[^\s,)]*", "", one_line(name))
    return re.sub(r"^(?:.*[/\\](?=[^/\\]*\.gguf)|(?:\w+/)?(?:[/~.]|\w:\\)\S*[/\\])", "", name)
