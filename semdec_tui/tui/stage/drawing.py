"""Which slide each step of a talk shows."""

from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.replay.steps import StepKind, instruction
from semdec_tui.runs import lineup
from semdec_tui.state.presenter import Presenter
from semdec_tui.state.talk import Talk
from semdec_tui.terminal.lines import Line
from semdec_tui.tui.stage import slides
from semdec_tui.tui.widgets.banner import decoding

_SECONDS_A_WORD, _LONGEST_REVEAL = 0.15, 2.5
_CRAMPED = 10  # rows over the panes, which a terminal of 24 rows has at most


def draw_step(presenter: Presenter, width: int, height: int, dark_theme: bool) -> list[Line]:
    """For a step with panes, this is what stands over them, in at most `height` rows."""
    talk, source = presenter.talk, presenter.workspace.source
    stimulus = presenter.prompt.stimulus
    match talk.step.kind:
        case StepKind.TITLE:
            return slides.title(
                talk.step.title, lineup.obstacles(presenter.live.routes), width, height
            )
        case StepKind.SENTENCE:
            return slides.sentence(stimulus, width, height)
        case StepKind.TABLE:
            told = instruction(presenter.prompt) if talk.instructs_with(presenter.prompt) else ""
            return slides.table(stimulus, told, width, height)
        case StepKind.DIGITS:
            return slides.digits(stimulus, revealed_words(talk, stimulus), width, height)
        case StepKind.FOLLOW_UP:
            return slides.follow_up(talk.step.title, stimulus, width)
        case StepKind.PROBE if view := presenter.workspace.probing.view(source):
            return slides.probe(view, width, height)
        case kind if kind >= StepKind.TALLY:
            return _draw_result(presenter, width, height, dark_theme)
    lines = slides.block(decoding(stimulus, width, height), width)
    return [[], *lines] if height > _CRAMPED else lines


def revealed_words(talk: Talk, stimulus: Stimulus) -> int:
    """How many words have turned into digits by now. One more stands for the result."""
    each = min(_SECONDS_A_WORD, _LONGEST_REVEAL / stimulus.length)
    return int(min(talk.seconds_on_step / each, stimulus.length + 1))


def _draw_result(presenter: Presenter, width: int, height: int, dark_theme: bool) -> list[Line]:
    from semdec_tui.tui.stage import qr, tallies  # a launch needs no report and no QR code

    match presenter.talk.step.kind:
        case StepKind.TALLY:
            return tallies.this_sentence(presenter, width, height)
        case StepKind.MODELS:
            return tallies.whole_talk(presenter, width, height)
        case StepKind.LEVELS:
            return tallies.by_level(presenter, width, height)
        case StepKind.CURVES:
            return tallies.by_length(presenter, width, height)
    return qr.link(presenter.workspace.link, dark_theme, width, height)
