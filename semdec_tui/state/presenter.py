"""Keeps the recording and the live session in step with a talk."""

import time

from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.trial import Trial
from semdec_tui.replay.order import Scene
from semdec_tui.replay.script import closing_of, round_steps
from semdec_tui.replay.steps import StepKind, TalkStep, sentence_steps, title_step
from semdec_tui.replay.turns import FollowUpTurn, in_turns
from semdec_tui.state.panes import Pane, Phase
from semdec_tui.state.recording import Recording
from semdec_tui.state.talk import Talk, is_same
from semdec_tui.state.workspace import Workspace

SECONDS_A_STEP = 4.0  # on the way to the answers, for a run that began before them


def talk_in_hand(workspace: Workspace) -> Talk:
    """The talk goes on from its step, unless another sentence was taken meanwhile."""
    talk, source = workspace.talk, workspace.source
    if isinstance(source, Recording):
        if talk and isinstance(talk.item, Scene):
            talk.rejoin()
            talk.turn_to(source.in_hand(talk))
        else:
            talk = source.new_talk()
            talk.open_on(source.in_hand(talk))
    elif not talk or (isinstance(talk.item, Scene) and not talk.aside):
        talk = Talk([*workspace.sentences.preset.stimuli])
        talk.open_on(source.stimulus)
    elif not (talk.aside or is_same(talk.item, source.stimulus)):
        talk.turn_to(source.stimulus)
    workspace.talk = talk
    return talk


class Presenter:
    def __init__(self, workspace: Workspace, talk: Talk) -> None:
        self.workspace, self.live, self.talk = workspace, workspace.live, talk
        self._steps: list[TalkStep] = []
        self._steps_for: object = None
        self.follow()

    @property
    def steps(self) -> list[TalkStep]:
        """Those of the sentence that the talk is on, with the title or the close at either end."""
        talk, source = self.talk, self.workspace.source
        probed = self.workspace.probing.view(source) is not None
        place = talk.item, talk.aside, talk.opens_here, talk.closes_here, talk.told_briefly
        state = place, source.stimulus, source.index, source.rounds.revision, probed
        if state != self._steps_for:  # a screen asks ten times a second
            self._steps_for, self._steps = state, self.steps_here(probed)
        return self._steps

    @property
    def recording(self) -> Recording | None:
        """The one that the talk tells, even while the audience's sentence is on."""
        return self.workspace.recording if isinstance(self.talk.item, Scene) else None

    @property
    def session(self) -> Session:
        """The one that holds the talk's own sentences."""
        return (self.recording or self.live).session

    @property
    def prompt(self) -> Prompt:
        panes = self.workspace.source.panes
        return panes[0].slot.prompt if panes else self.live.prompt

    @property
    def turns(self) -> list[FollowUpTurn]:
        """The follow-ups that the round on screen has had so far."""
        panes = self.workspace.source.panes
        return in_turns(later.slot for pane in panes for later in pane.conversation[1:])

    @property
    def turn_panes(self) -> list[Pane]:
        """The replies to the follow-up that the talk is on."""
        turns, number = self.turns, self.talk.step.turn
        slots = turns[number - 1].slots if 0 < number <= len(turns) else []
        return [self.workspace.source.rounds.panes[slot.id] for slot in slots]

    @property
    def live_trials(self) -> list[Trial]:
        """With a stand-in for each that the talk went on without, before it was even sent."""
        session, panes = self.live.session, self.live.rounds.panes
        unsent = (self.talk.passed & panes.keys()) - session.attempts.keys()
        return session.trials + [Trial(panes[each].slot, Status.CANCELLED) for each in unsent]

    @property
    def own_trials(self) -> list[Trial]:
        """Of the talk's own sentences, with the models in the order in which they were chosen."""
        if self.recording:
            trials = self.recording.session.trials
        else:
            trials = [each for each in self.live_trials if each.id not in self.talk.from_audience]
        places = {model_id: place for place, model_id in enumerate(self.session.models)}
        return sorted(trials, key=lambda trial: places[trial.model.id])

    @property
    def audience_trials(self) -> list[Trial]:
        return [trial for trial in self.live_trials if trial.id in self.talk.from_audience]

    @property
    def must_run(self) -> bool:
        """The talk has come to the answers of live models, and they have not been asked."""
        live = self.live
        if not self.workspace.is_live or self.talk.step.kind is not StepKind.ANSWERS:
            return False
        return live.index is None and not any(p.slot.id in live.fallbacks for p in live.panes)

    @property
    def unanswered(self) -> list[Pane]:
        """The live panes that were asked, and have neither a verdict nor a recording to show."""
        if not self.workspace.is_live:
            return []
        return [
            pane
            for pane in self.live.panes
            if pane.phase is not Phase.READY
            and not (pane.trial and pane.trial.verdict)
            and pane.slot.id not in self.live.fallbacks
        ]

    def tick(self) -> None:
        talk = self.talk
        if talk.step.kind not in (StepKind.TABLE, StepKind.DIGITS):
            talk.leading = False
        if talk.leading and talk.seconds_on_step > SECONDS_A_STEP:
            self.go(1)
        if talk.aside and self.live.index is not None:
            talk.from_audience.update(pane.slot.id for pane in self.live.panes)
        if talk.expected and talk.expected in self.steps:
            talk.step, talk.expected = talk.expected, None
        talk.settle(self.steps)

    def go(self, direction: int) -> None:
        talk = self.talk
        place, was_aside = talk.place, talk.aside
        recording = self.recording
        if direction > 0 and talk.step.turn and recording and recording.player.playing:
            self.follow()  # a follow-up has no step for its verdicts, so they come first
            return
        talk.move(direction, self.steps)
        arrived = (place, was_aside) != (talk.place, talk.aside)
        if talk.asked and (arrived or talk.step.kind >= StepKind.TALLY):
            talk.asked = False
            self.live.stop()  # or the next sentence would wait behind this one
        self.follow(forward=direction > 0 and not was_aside, arrived=arrived)
        told = [step for step in self.steps if step.kind <= StepKind.TALLY]
        if was_aside and arrived and direction > 0 and talk.step == told[-1]:
            self.go(1)

    def follow(self, forward: bool = False, arrived: bool = False) -> None:
        """Show what the talk is on. `arrived` means that it has just come to this sentence."""
        talk, workspace, item = self.talk, self.workspace, self.talk.item
        if isinstance(item, Scene) and workspace.recording and not talk.aside:
            workspace.source = workspace.recording
            workspace.recording.cue(item, talk.step, forward)
        else:
            workspace.source = self.live
        if arrived and isinstance(item, Stimulus):
            workspace.take(item)
            if talk.step.kind <= StepKind.SENTENCE:  # live models answer afresh, even to an old one
                self.live.clear_panes()
        talk.settle(self.steps)

    def take_from_audience(self, stimulus: Stimulus) -> None:
        if not self.workspace.is_live:
            self.workspace.go_live()
        self.workspace.sentences.remember(stimulus)
        self.workspace.take(stimulus)
        self.live.clear_panes()
        self.talk.step_aside()
        self.follow()

    def run_began(self) -> None:
        """The audience still sees the table and the digits, while the models get going."""
        talk, table = self.talk, TalkStep(StepKind.TABLE)
        talk.asked, talk.stepped = True, time.monotonic()
        talk.leading = talk.step <= table and table in self.steps
        talk.step = table if talk.leading else TalkStep(StepKind.ANSWERS)

    def follow_up_began(self) -> None:
        self.talk.asked = True
        self.talk.expected = TalkStep(StepKind.FOLLOW_UP, len(self.turns) + 1)

    def steps_here(self, probed: bool) -> list[TalkStep]:
        talk, recording = self.talk, self.recording
        if recording and isinstance(talk.item, Scene) and not talk.aside:
            steps = round_steps(recording.playlist, talk.item.shown, talk.told_briefly, probed)
        else:
            steps = self._live_steps(probed)
        if talk.opens_here:
            steps.insert(0, title_step(self.session.title))
        if talk.closes_here:
            curves = self.session.study.varies_length
            steps += closing_of(self.own_trials, self.audience_trials, curves, self.workspace.link)
        return steps

    def _live_steps(self, probed: bool) -> list[TalkStep]:
        live, origin = self.live, self.live.stimulus.origin
        return sentence_steps(
            live.stimulus,
            verdicts=(pane.trial.verdict for pane in live.panes if pane.trial),
            tallied=(t.verdict for t in self.live_trials if t.stimulus.origin == origin),
            follow_ups=[turn.text for turn in self.turns],
            probed=probed,
            brief=self.talk.told_briefly,
        )
