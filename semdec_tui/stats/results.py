"""The statistics of a set of sessions. Each is computed when it is first asked for."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.probe import Probe
from semdec_tui.experiment.session import Kind, Session
from semdec_tui.experiment.stimulus import LEVELS
from semdec_tui.experiment.trial import Trial
from semdec_tui.stats import ladder
from semdec_tui.stats.agenda import Agenda, Compare, Ways, matches, question_asked
from semdec_tui.stats.cells import Group, sort_into_series
from semdec_tui.stats.drivers import Driver, find_drivers
from semdec_tui.stats.effects import Effects
from semdec_tui.stats.factors import DESIGN, LEVEL, MODEL, THINKING, arms_of, factors_of, values_of
from semdec_tui.stats.follow_ups import FollowedUp, followed_up
from semdec_tui.stats.merge import distinct_samples, merge
from semdec_tui.stats.probes import Probed, probed
from semdec_tui.stats.questions import Question, Trait, WithinSentences
from semdec_tui.stats.significance import Method
from semdec_tui.stats.tags import TagColumn, Where, listed, narrowed, tag_names
from semdec_tui.text import one_line


class Results:
    def __init__(
        self,
        sessions: Sequence[Session],
        method: Method = Method.FISHER,
        by: Sequence[str] = (),
        where: Where = (),
        files: Sequence[Path] = (),
        compare: Compare = (),
        within: Sequence[str] = (),
    ) -> None:
        self.sessions, self.method, self.where = sessions, method, where
        self.files = files  # of the sessions, as the user named them, where that is known
        self.merged = merge(sessions)
        probes = {key: probe for each in sessions for key, probe in each.probes.items()}
        self._kept = narrowed([*self.merged.trials, *probes.values()], where)
        self.with_searches = [each for each in self._kept if isinstance(each, Trial)]
        wanted = [trial for trial in self.with_searches if not trial.slot.search]
        self.everything = Group(trials := tuple(distinct_samples(wanted)))
        self.searched = len(self.with_searches) - len(wanted)  # left out, as trials of a search
        self.redrawn = len(wanted) - len(trials)  # left out, as copies of another sample
        # A selection is fair again beside the run that it came from.
        whole = {i for each in sessions if each.kind is not Kind.SELECTION for i in each.attempts}
        selected = {trial.id for trial in trials} - whole
        models = (model for session in sessions for model in session.models.values())
        self.series = sort_into_series(trials, models, selected)
        self.fair = [each for each in self.series if not each.chosen_by]
        self.with_sentences = [each for each in self.series if each.levels()]
        self.levels = [level for level in LEVELS if any(each.at(level) for each in self.series)]
        columns = (TagColumn.read(tag, trials) for tag in by)
        self.tags = list({column.name: column for column in columns}.values())
        self._within = {name: self._trait(name) for name in map(self._factor, within)}
        self.asked = dict(self._ask(self._factor(factor), typed) for factor, typed in compare)

    @cached_property
    def effects(self) -> Effects:
        ratios = [each.points.ratio for each in self.ladders]
        ratios += [pair.ratio for pair in self.ladder_pairs if not pair.asked]
        beside = [ratio.p for ratio in ratios if ratio]
        asked = [ways for ways in self.asked.values() if ways]
        return Effects(self._agenda.usual(), asked, self._within, beside)

    @cached_property
    def drivers(self) -> list[Driver]:
        return find_drivers(self.fair)

    @cached_property
    def ranking(self) -> dict[str, Group]:
        """The replies to each sentence that can be answered, over all series, by sure RtS."""
        plain = Group.pool(each.plain for each in self.fair or self.series).answered
        groups = plain.where(lambda t: t.stimulus.can_deceive or t.surely_fooled).by_sentence

        def rate(sentence: str) -> tuple[float, int]:
            trials = groups[sentence].trials
            return -sum(trial.surely_fooled for trial in trials) / len(trials), -len(trials)

        return {sentence: groups[sentence] for sentence in sorted(groups, key=rate)}

    @cached_property
    def follow_ups(self) -> list[Trial]:
        """Those of the conversations that began with a counted trial."""
        counted = {trial.id for trial in self.everything.trials}
        return [each for each in self.merged.follow_ups if each.exchange[0].id in counted]

    @cached_property
    def followed_up(self) -> list[FollowedUp]:
        return followed_up(self.series, self.follow_ups)

    @cached_property
    def probed(self) -> list[Probed]:
        return probed([each for each in self._kept if isinstance(each, Probe)], self.series)

    @cached_property
    def ladders(self) -> list[ladder.LadderResult]:
        return list(ladder.ladders(self.series))

    @cached_property
    def ladder_pairs(self) -> list[ladder.LadderPair]:
        pairs = list(ladder.pairs_of(self.ladders, list(self.asked)))
        made = {pair.question for pair in pairs}
        by_name = [each for each in self.asked if each.factor == MODEL and each not in made]
        return pairs + list(ladder.pairs_of(self.ladders, by_name, settings_apart=False))

    @cached_property
    def _agenda(self) -> Agenda:
        return Agenda(arms_of(self.fair), self.tags)

    def _factor(self, typed: str) -> str:
        settings = (name for each in self.series for name in each.model.settings)
        known = [*dict.fromkeys([*DESIGN, THINKING, *settings, *tag_names(self.everything.trials)])]
        if found := matches(typed.strip(), known):
            return found[0]
        raise SemdecError(f"no trial has “{one_line(typed, 40)}”: choose from {listed(known)}")

    def _trait(self, factor: str) -> Trait | None:
        """None for a factor that is no trait of a sentence."""
        if factor == LEVEL:
            return self._agenda.level
        if factor in tag_names(self.everything.trials):
            return self._agenda.trait(TagColumn.read(factor, self.everything.trials))
        return None

    def _ask(self, factor: str, typed: str | Sequence[str]) -> tuple[Question, Ways]:
        """There is no way to ask where the trials with those values are a study's own."""
        if factor in self._within:
            raise SemdecError(f"{one_line(factor, 40)} cannot be compared within itself")
        if trait := self._trait(factor):
            question = question_asked(
                factor, typed, [*filter(None, dict.fromkeys(trait.values.values()))]
            )
            return question, self._agenda.between(trait, question.first, question.last)
        arms = self._agenda.arms
        climbed = [each.series for each in self.ladders if each.climbed]
        setups = [*(arm.factors for arm in arms), *factors_of(climbed).values()]
        known = values_of(factor, setups) or [
            value for each in self.series if (value := each.model.settings.get(factor))
        ]
        with_settings: dict[str, str] = {}  # by each way to name a model with its settings
        for group in (self.fair, climbed) if factor == MODEL else ():
            for series, factors in factors_of(group, settings_apart=False).items():
                with_settings |= dict.fromkeys((series.model_name, factors[MODEL]), factors[MODEL])
        question = question_asked(factor, typed, [*dict.fromkeys([*known, *with_settings])])
        if not {question.first, question.last} <= {*known}:
            first, last = (with_settings.get(name, name) for name in question[1:3])
            question, arms = Question(MODEL, first, last), arms_of(self.fair, settings_apart=False)
        has_both = {question.first, question.last} <= {arm.factors.get(factor) for arm in arms}
        return question, [WithinSentences.of(question, arms)] if has_both else []
