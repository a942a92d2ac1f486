"""The slides that count: one bar for each model, and a grid of the levels."""

from collections.abc import Sequence
from typing import NamedTuple

from semdec_tui.experiment.model_names import model_names
from semdec_tui.experiment.session import Kind
from semdec_tui.experiment.stimulus import LEVELS, PLAIN_LEVELS, Condition
from semdec_tui.experiment.trial import Trial
from semdec_tui.reports.lines.entries import BarEntry
from semdec_tui.reports.lines.table import bare_table_lines
from semdec_tui.reports.report import Panel, ReportTable
from semdec_tui.state.presenter import Presenter
from semdec_tui.stats.scope import Scope, TallyRow, level_rows, tally_rows
from semdec_tui.stats.series import series_names
from semdec_tui.stats.tally import Tally
from semdec_tui.terminal.lines import Line, Piece, fitted, width_of
from semdec_tui.terminal.look import SIGNS, verdict_legend
from semdec_tui.text import count
from semdec_tui.tui.stage.slides import block, in_the_middle
from semdec_tui.tui.widgets.drawn import centred, clip, clip_name, joined
from semdec_tui.tui.widgets.study_views import curves
from semdec_tui.tui.widgets.tally_tables import level_table

_WIDEST, _THICKEST = 160, 5
_SHORTEST_NAME = 24
_AUDIENCE = Piece(" audience ", "on-accent")


class ModelBar(NamedTuple):
    """The audience's trials stand beside a model's bar, and are never pooled with it."""

    name: str
    tally: Tally
    audience: Tally | None = None
    badge: Piece | None = None  # where the bar's trials are not the talk's own


def this_sentence(presenter: Presenter, width: int, height: int) -> list[Line]:
    """Every repeat. Beside live models, a recording's trials have bars of their own."""
    workspace, source = presenter.workspace, presenter.workspace.source
    trials = presenter.live_trials if source.is_live else source.session.trials
    # Only this sentence's, so that the names say nothing of how other sentences differ.
    trials = [trial for trial in trials if trial.stimulus.origin == source.stimulus.origin]
    rows = tally_rows(trials, [pane.slot for pane in source.panes], source.stimulus, Scope.SENTENCE)
    bars = [ModelBar(_name(row), row.tally) for row in rows]
    if source.is_live:
        rows = tally_rows(workspace.recorded_trials, [], source.stimulus, Scope.SENTENCE)
        badge = Piece(" recorded ", "on-recording")
        bars += [ModelBar(_name(row), row.tally, badge=badge) for row in rows]
    return _by_model(presenter, bars, width, height)


def whole_talk(presenter: Presenter, width: int, height: int) -> list[Line]:
    own, stimulus = presenter.own_trials, presenter.workspace.source.stimulus
    audience: dict[str, list[Trial]] = {}  # by the model's key
    for trial in presenter.audience_trials:
        audience.setdefault(trial.model.key, []).append(trial)
    keys = {name: key.model_key for key, name in series_names(t.slot for t in own).items()}
    bars = []
    for row in tally_rows(own, [], stimulus, Scope.SESSION):
        beside = audience.pop(keys[row.series], None)
        bars.append(ModelBar(_name(row), row.tally, Tally.of(beside) if beside else None))
    names = model_names(trial.model for trial in (*own, *presenter.audience_trials))
    bars += [
        ModelBar(names[key], Tally.of(each), badge=_AUDIENCE) for key, each in audience.items()
    ]
    return _by_model(presenter, bars, width, height)


def by_level(presenter: Presenter, width: int, height: int) -> list[Line]:
    rows, length = level_rows(presenter.own_trials), min(width, _WIDEST)
    levels = {lv: PLAIN_LEVELS[lv] for lv in LEVELS if any(lv in row.levels for row in rows)}
    notes = _notes(presenter, [tally for row in rows for tally in row.levels.values()])
    room = height - 4  # less the title, the levels' names and the two lines at the foot
    shown = rows[: max(1, room // 3)]
    thickness, cell = _thickness(room // len(shown) - 1), length // len(levels) - 2
    models = [
        (
            clip_name(row.name, length),
            {level: _level_bar(tally, cell, thickness) for level, tally in row.levels.items()},
        )
        for row in shown
    ]
    lines = bare_table_lines(level_table(levels, models), length)
    return _framed(presenter, lines, [*_left_out(len(rows) - len(shown)), *notes], width, height)


def by_length(presenter: Presenter, width: int, height: int) -> list[Line]:
    lines = block(curves(presenter.session.trials, width, height - 2), width)
    return in_the_middle(lines, height)


def _by_model(
    presenter: Presenter, bars: Sequence[ModelBar], width: int, height: int
) -> list[Line]:
    if not bars:
        return centred([[Piece("There are no answers to count.", "bold")]], width, height)
    notes = _notes(presenter, [each for bar in bars for each in (bar.tally, bar.audience) if each])
    length = min(width - 2, _WIDEST)
    room = height - (4 if notes else 3)  # less the title and the foot
    shown = bars[: max(1, room // 2)]
    thickness = _thickness(room // len(shown))
    panels = [
        Panel("", [[BarEntry(tally=bar.tally, thickness=thickness, heading=_heading(bar, length))]])
        for bar in shown
    ]
    lines = bare_table_lines(ReportTable("", [""], panels, labels=0), length)
    return _framed(presenter, lines, [*_left_out(len(bars) - len(shown)), *notes], width, height)


def _level_bar(tally: Tally, length: int, thickness: int) -> BarEntry:
    """The counts go under the bar, unless each of them fits inside it."""
    counts = [k for k in tally.by_verdict.values() if k]
    inside = thickness > 1 and all(length * k // tally.n > len(f"✓ {k:,}") for k in counts)
    captions = [] if inside and not tally.no_verdict else [_in_signs(tally)]
    return BarEntry(tally=tally, thickness=thickness, captions=captions)


def _framed(
    presenter: Presenter, lines: list[Line], notes: list[Piece], width: int, height: int
) -> list[Line]:
    """Between the step's title and the legend. Short of room, the blank lines go."""
    length = max(map(width_of, lines))
    title = [Piece(clip(presenter.talk.step.title, width), "bold")]
    body = [fitted(line, length) if line else [] for line in lines]
    packed = [line for line in body if line]
    foot = [verdict_legend(0), joined(notes, width)] if notes else [verdict_legend(0)]
    for middle in ([[], *body, []], [[], *body], body, [[], *packed, []], [[], *packed], packed):
        if len(slide := [title, *middle, *foot]) <= height:
            break
    return centred(slide, width, height)


def _thickness(rows: int) -> int:
    """Of a bar that has these rows for itself, its heading and, with four or more, a gap."""
    return min(_THICKEST, rows - 2) if rows >= 4 else max(1, rows - 1)


def _heading(bar: ModelBar, width: int) -> Line:
    """The counts follow the name closely, in words while there is room for them."""
    badge = [bar.badge, Piece(" ")] if bar.badge else []
    spellings = ((_in_words, _in_words), (_in_signs, _in_words), (_in_signs, _in_signs))
    for own, beside in spellings:
        counts = [Piece("  "), *own(bar.tally)]
        if bar.tally.n:
            counts.append(Piece(f" of {bar.tally.n + bar.tally.no_verdict:,}", "dim"))
        if bar.audience:
            counts += [Piece("  "), _AUDIENCE, Piece(" "), *beside(bar.audience)]
        room = width - width_of(badge + counts)
        if room >= min(len(bar.name), _SHORTEST_NAME):
            break
    return [*badge, Piece(clip_name(bar.name, max(room, 8)), "bold"), *counts]


def _in_words(tally: Tally) -> Line:
    parts = [Piece(f"{v.plain} {k:,}", f"bold {v}") for v, k in tally.by_verdict.items() if k]
    return joined([*parts, _no_answer(tally)], _WIDEST)


def _in_signs(tally: Tally) -> Line:
    parts = [Piece(f"{SIGNS[v]}{k:,}", f"bold {v}") for v, k in tally.by_verdict.items() if k]
    return joined([*parts, _no_answer(tally)], _WIDEST, gap=" ")


def _no_answer(tally: Tally) -> Piece:
    if not tally.n:
        return Piece("no answer", "bold error")
    return Piece(f"no answer {tally.no_verdict:,}" if tally.no_verdict else "", "error")


def _name(row: TallyRow) -> str:
    return row.series if row.condition is Condition.SENTENCE else f"{row.series}, {row.condition}"


def _left_out(rows: int) -> list[Piece]:
    return [Piece(f"F2 shows {count(rows, 'more row')}", "warning")] if rows else []


def _notes(presenter: Presenter, tallies: Sequence[Tally]) -> list[Piece]:
    """What a reader of the counts has to know."""
    notes = []
    if presenter.session.kind is Kind.SELECTION:
        notes.append(Piece("a selection, not a sample", "bold recording"))
    if unsure := sum(tally.unsure for tally in tallies):
        notes.append(Piece(f"the grader is unsure of {count(unsure, 'verdict')}", "warning"))
    if overruled := sum(tally.overruled for tally in tallies):
        notes.append(Piece(f"a reviewer changed {count(overruled, 'verdict')}", "dim"))
    return notes
