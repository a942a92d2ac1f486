"""A recorded talk from its title to its close: which rounds are told, and in what steps."""

from collections.abc import Sequence
from typing import NamedTuple

from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.replay.order import Scene, scenes_in_order
from semdec_tui.replay.playlist import Playlist
from semdec_tui.replay.steps import TalkStep, closing_steps, sentence_steps, title_step


class TurnReplies(NamedTuple):
    text: str
    trials: Sequence[Trial]


class Telling(NamedTuple):
    """One scene of a talk."""

    scene: Scene
    slots: Sequence[Slot]
    trials: Sequence[Trial]  # the first replies
    turns: Sequence[TurnReplies]  # a follow-up's step has the number of its turn, from 1
    steps: Sequence[TalkStep]


class Script(NamedTuple):
    opening: TalkStep
    tellings: Sequence[Telling]
    closing: Sequence[TalkStep]


def script_of(playlist: Playlist) -> Script:
    """For a reader with no speaker, so that with no saved order the questions come first."""
    session, tellings = playlist.session, list[Telling]()
    for scene in scenes_in_order(playlist, questions_first=True):
        steps = round_steps(playlist, scene.shown, brief=session.order.brief and bool(tellings))
        slots, trials = playlist.rounds[scene.shown], playlist.trials_in(scene.shown)
        turns = [
            TurnReplies(turn.text, session.trials_at(turn.slots))
            for turn in playlist.turns_in(scene.shown)
        ]
        tellings.append(Telling(scene, slots, trials, turns, steps))
    closing = closing_of(session.trials, curves=session.study.varies_length)
    return Script(title_step(session.title), tellings, closing if session.trials else [])


def round_steps(
    playlist: Playlist, index: int, brief: bool = False, with_probe: bool = True
) -> list[TalkStep]:
    session, trials = playlist.session, playlist.trials_in(index)
    stimulus = playlist.rounds[index][0].prompt.stimulus
    return sentence_steps(
        stimulus,
        answered=bool(trials),
        verdicts=(trial.verdict for trial in trials),
        tallied=(t.verdict for t in session.trials if t.stimulus.origin == stimulus.origin),
        follow_ups=[turn.text for turn in playlist.turns_in(index)],
        probed=with_probe and bool(session.probes_of(stimulus)),
        brief=brief,
    )


def closing_of(
    trials: Sequence[Trial], beside: Sequence[Trial] = (), curves: bool = False, link: str = ""
) -> list[TalkStep]:
    """The trials `beside` the talk's own, such as the audience's, are in no level."""
    counted = [trial for trial in trials if not trial.slot.search]
    levels = {trial.stimulus.level for trial in counted if trial.verdict}
    verdicts = (trial.verdict for trial in (*counted, *beside))
    return closing_steps(verdicts, len(levels), curves, link)
