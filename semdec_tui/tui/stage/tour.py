"""The tour: a recording told to a newcomer in under a minute, with no key to press."""

import time

from textual.app import ComposeResult
from textual.binding import Binding

from semdec_tui.replay.order import Scene, contrast
from semdec_tui.state.panes import Pane
from semdec_tui.state.recording import Recording
from semdec_tui.state.talk import Talk, TalkStep
from semdec_tui.state.workspace import Workspace
from semdec_tui.stats.scope import Scope
from semdec_tui.terminal.lines import Line, Piece, paragraph
from semdec_tui.text import count, one_line
from semdec_tui.tui.dialogs.dialog import Menu
from semdec_tui.tui.stage.screen import Stage
from semdec_tui.tui.widgets.bars import KeyBar
from semdec_tui.tui.widgets.drawn import Drawn, centred
from semdec_tui.tui.widgets.pane_words import Framing

# For a tour of one round. One of two rounds goes faster, so that it is no longer.
SECONDS = {
    TalkStep.SENTENCE: 5.0,
    TalkStep.TABLE: 8.0,
    TalkStep.DIGITS: 7.0,
    TalkStep.ANSWERS: 10.0,
    TalkStep.VERDICTS: 9.0,
    TalkStep.TALLY: 9.0,
}
_NEXT = {
    "try_sentence": ("Try your own sentence", "Type anything, and put it to a model."),
    "home": ("Watch the whole recording", "Every answer, with a player's keys."),
    "tour": ("See the tour again", "It takes under a minute."),
}


class Tour(Stage):
    BINDINGS = [
        Binding("space", "pause", "Pause", tooltip="Pause the tour, or go on"),
        Binding("escape", "end", "Skip", tooltip="End the tour"),
    ]

    def __init__(self, workspace: Workspace, recording: Recording) -> None:
        self._recording, rounds = recording, recording.player.timeline.rounds
        self._picked = [trial.id for trial in contrast(recording.file.session)]
        places = {slot.id: n for n, slots in enumerate(rounds) for slot in slots}
        told = dict.fromkeys(map(places.__getitem__, self._picked)) or [recording.index]
        talk = Talk([Scene((n,), n) for n in told])
        super().__init__(workspace, talk)
        self._pace = 1.0 if len(talk.items) == 1 else 0.68
        self._paused, self.tally.scope = False, Scope.SESSION
        self._caption = Drawn(self._narrate, id="caption")
        self.stepped = time.monotonic()
        workspace.follow(talk)

    def compose(self) -> ComposeResult:
        yield from (self.top_bar, self.slide, self.responses, self._caption)
        yield KeyBar("space", "pagedown", "pageup", "escape")

    @property
    def steps(self) -> list[TalkStep]:
        talk, steps = self.talk, list(SECONDS)
        # A second round has a table of its own, but the trick has been seen by then.
        steps = [each for each in steps if not (talk.place and each is TalkStep.TABLE)]
        return steps if talk.place == len(talk.items) - 1 else steps[:-1]

    def heading(self) -> list[Piece]:
        answers = count(len(self.source.file.session.attempts), "answer")
        shown = "all" if self.talk.step is TalkStep.TALLY else "a selection from"
        return [Piece(f"{shown} its {answers}", "bold recording"), Piece("paused" * self._paused)]

    def panes(self, framing: Framing) -> list[tuple[Pane, Framing]]:
        panes = super().panes(framing)
        kept = sorted(panes, key=lambda each: each[0].slot.id not in self._picked)[:2]
        return [each for each in panes if each in kept]

    def show(self) -> None:
        seconds = SECONDS[self.talk.step] * self._pace
        self._recording.player.watch = SECONDS[TalkStep.ANSWERS] * self._pace * 0.9
        if not self._paused and time.monotonic() - self.stepped > seconds:
            self.go(1)
        super().show()
        self._caption.redraw_for(self.talk.step, self.talk.place)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action in ("pause", "move", "end", "prompt", "fold", "raw")

    def go(self, direction: int) -> None:
        if direction > 0 and self.talk.step is TalkStep.TALLY:
            self.action_end()
        else:
            super().go(direction)
            self.stepped = time.monotonic()

    def action_pause(self) -> None:
        self._paused = not self._paused
        self._recording.player.playing = self.talk.step is TalkStep.ANSWERS and not self._paused

    def action_end(self) -> None:
        def chosen(action: str | None) -> None:
            self.app.call_later(self.app.run_action, action or "home")

        self._paused = True
        self.app.push_screen(Menu("What next?", "", _NEXT, "next"), chosen)

    def _narrate(self, width: int, height: int) -> list[Line]:
        stimulus, trials = self.source.stimulus, len(self.source.file.session.attempts)
        lures = stimulus.lures if stimulus.level == "4b" else ()
        lure = f"say “{one_line(lures[0], 20)}”" if lures else "reply to the words"
        noun = stimulus.calculation.operation.noun
        words = {
            TalkStep.SENTENCE: "Here is another round from the same recording."
            if self.talk.place
            else f"These words are a disguised {noun}.",
            TalkStep.TABLE: "A language model is given this table, in which each word stands for "
            "a digit or a sign. It is asked to do the calculation.",
            TalkStep.DIGITS: "Read through the table, the words are this calculation.",
            TalkStep.ANSWERS: "These are real answers, as they were recorded. "
            f"Will the model calculate, or {lure}?",
            TalkStep.VERDICTS: "A model is Right if it gets the result, and Fooled if it takes "
            "the words at their meaning. These answers were picked to show the difference.",
            TalkStep.TALLY: f"This counts all {count(trials, 'answer')} in the recording, "
            "and not only those that you saw.",
        }[self.talk.step]
        return centred(list(paragraph(words, min(width, 100), "accent")), width, height)
