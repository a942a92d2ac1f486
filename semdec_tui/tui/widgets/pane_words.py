"""What a response pane says around its text: whose it is, its state, and why the verdict."""

import math
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from rich.cells import cell_len

from semdec_tui.experiment.status import Status
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.trial import Trial
from semdec_tui.reports.trial_view import TrialView, budget_note
from semdec_tui.state.panes import Pane, Phase
from semdec_tui.terminal.lines import Line, Piece, paragraph, width_of
from semdec_tui.terminal.look import SIGNS
from semdec_tui.text import count, one_line
from semdec_tui.tui.widgets.drawn import clip_name, joined

_ROOM_FOR_REASONS = 160  # cells; in fewer, the answer needs them all
_ADDRESS = re.compile(r"\s*(?:to |from |at )?\S*(?:://|[/\\]\S*[/\\])\S*")
_NOT_STARTED = {Phase.READY: "ready", Phase.QUEUED: "queued", Phase.DROPPED: "not sent"}


class Framing(NamedTuple):
    """How a screen presents a pane."""

    recorded: datetime | None = None  # a fallback for a live trial
    recording: str = ""  # the name of the one that it is from, where several play together
    bookmarked: bool = False
    among_controls: bool = False
    among_wordings: bool = False
    hide_verdict: bool = False
    hide_model: bool = False
    calm: bool = False  # for the stage: one reply, no figures and no reasons
    raw: bool = False  # as the model wrote it, and not typeset
    live: bool = False
    on_evidence: bool = False  # it scrolls to the words that decided the verdict, not to the end


def title(pane: Pane, framing: Framing, width: int) -> Line:
    line = [Piece("RECORDED", "on-recording"), Piece(" ")] if framing.recorded else []
    if framing.bookmarked:
        line.append(Piece("◆ ", "recording"))
    width -= width_of(line)
    name = "model hidden" if framing.hide_model else pane.slot.model.name
    if variant := _variant(pane, framing):
        name = clip_name(name, max(12, width - len(variant) - 3))
        return line + joined([Piece(variant, "bold text"), Piece(name, "dim")], width)
    return [*line, Piece(clip_name(name, width), "bold text")]


def pane_name(pane: Pane, framing: Framing) -> str:
    return _variant(pane, framing) or pane.slot.model.name


def _variant(pane: Pane, framing: Framing) -> str:
    """What tells a pane from its neighbours, where that is not the model."""
    prompt = pane.slot.prompt
    if framing.among_controls or prompt.stimulus.condition is not Condition.SENTENCE:
        return prompt.stimulus.condition.value
    return prompt.wording if framing.among_wordings else ""


def status(pane: Pane, framing: Framing, now: float, width: int) -> Line:
    if framing.calm and pane.settled:  # the verdict is said once, in big letters
        return []
    parts, trial = [_state(pane, framing, now)], pane.trial
    if trial and trial.verdict and pane.phase is Phase.ENDED and not framing.hide_verdict:
        parts = _verdict(trial, width)
    timed = pane.phase is Phase.STREAMING or (pane.phase is Phase.ENDED and pane.seconds(now))
    if timed and not framing.hide_model:
        parts.append(Piece(f"{pane.seconds(now):.1f} s", "dim"))
        if (speed := pane.speed(now)) and not framing.calm:
            rate, counted = speed
            figure = f"{rate:.1f}" if rate < 10 else f"{rate:.0f}"
            parts.append(Piece(f"{'' if counted else '~'}{figure} tok/s", "dim"))
    if pane.attempt > 1:
        parts.append(Piece(f"attempt {pane.attempt}", "dim"))
    return joined(parts, width)


def _verdict(trial: Trial, width: int) -> list[Piece]:
    """In full where that fits. A follow-up's is its change, such as "Fooled → Right"."""
    assert trial.verdict
    view, sign, role = TrialView(trial), SIGNS[trial.verdict], f"bold {trial.verdict}"
    parts = [Piece(f"{sign} {trial.change or trial.verdict.named}", role), Piece(view.doubt, "dim")]
    if width_of(joined(parts, 1000)) > width:
        ways = [f"{sign} {trial.verdict.plain}"]  # to say it, the longest first
        if trial.earlier and (before := trial.earlier.verdict):
            ways = [trial.change, f"{SIGNS[before]} → {trial.verdict.plain}", *ways]
        words = next((way for way in ways if len(way + view.doubt_sign) <= width), ways[-1])
        parts = [Piece(words + view.doubt_sign, role)]
    if trial.status is Status.CUT_OFF:
        parts.append(Piece("cut off", "warning"))
    return parts


def _state(pane: Pane, framing: Framing, now: float) -> Piece:
    if pane.phase is Phase.STREAMING:
        if framing.live and pane.stalled(now):
            return Piece("! stalled", "bold warning")
        doing = "writing" if pane.answer else "thinking" if pane.reasoning else "waiting"
        return Piece(f"● {doing}", "accent")
    if pane.phase is Phase.WAITING:
        if pane.until is None:
            return Piece("◌ loading", "accent")
        return Piece(f"↻ retry in {max(0, math.ceil(pane.until - now))} s", "warning")
    if pane.phase is not Phase.ENDED or pane.trial is None:
        return Piece(_NOT_STARTED.get(pane.phase, ""), "dim")
    if pane.trial.verdict:
        return Piece("done", "dim")
    sign = "■" if pane.trial.status is Status.CANCELLED else "!"
    return Piece(f"{sign} {TrialView(pane.trial).why_no_verdict}", "bold error")


def opening(pane: Pane, before: Sequence[Pane], framing: Framing, width: int) -> Iterator[Line]:
    """Above a reply: what it answers. `before` are the replies that are shown above it."""
    if before:
        yield []
        if pane.slot.follows != before[-1].slot.id:
            first = pane.slot.follows == before[0].slot.id
            back = f"Back at {'the first' if first else 'an earlier'} reply:"
            yield from paragraph(back, width, "dim")
        yield from paragraph(f"› {one_line(pane.slot.follow_up)}", width, "bold accent")
        return
    if framing.recorded:
        yield from paragraph(f"From {framing.recorded:%Y-%m-%d}; not counted.", width, "recording")
    if framing.among_controls:
        yield from paragraph(one_line(pane.slot.prompt.stimulus.sentence, 200), width, "accent")


def origin(framing: Framing, width: int) -> list[Line]:
    if not framing.recording or framing.hide_model:
        return []
    name = clip_name(framing.recording, width)
    return [[Piece(f"from {name}" if cell_len(name) + 5 <= width else name, "recording")]]


def fold_lines(pane: Pane, framing: Framing, unfolded: bool, width: int) -> Iterator[Line]:
    """The line that folds the reasoning, and under it the key to the marks in it."""
    if not pane.reasoning:
        return
    thinking = pane.phase is Phase.STREAMING and not (pane.answer or pane.budget_ended)
    words = f"{'▾' if unfolded else '▸'} {'thinking…' if thinking else 'reasoning'}"
    size = "" if thinking else count(len(pane.reasoning), "character")
    yield joined([Piece(words, "dim bold"), Piece(size, "dim")], width)
    if pane.trial and not framing.hide_verdict:
        key = [Piece("│", "rule")]
        for _, tint, meaning in TrialView(pane.trial).reasoning.highlights:
            if width_of(key) + len(meaning) < width:
                key += [Piece(" "), Piece(meaning, f"tint-{tint}")]
        if len(key) > 1:
            yield key


def budget_lines(pane: Pane, unfolded: bool, width: int) -> Iterator[Line]:
    """Where the server ended the reasoning. The words that it forced are shown as its own."""
    if pane.budget_ended:
        view = TrialView(pane.trial) if pane.trial else None
        note = view.reasoning.end_note if view else budget_note()
        forced = view.forced_note if view and unfolded else ""
        yield from paragraph(f"└ {note} {forced}".rstrip(), width, "warning")


def closing(pane: Pane, framing: Framing, size: tuple[int, int], is_latest: bool) -> Iterator[Line]:
    """Under a reply: what ended it, and why it has its verdict."""
    trial, (width, height) = pane.trial, size
    if pane.note:
        role = "error" if trial or (pane.phase is Phase.DROPPED and pane.slot.repeat) else "dim"
        # What follows the cause is the server's own words, which may name it.
        note = _ADDRESS.sub("", pane.note.partition(": ")[0]) if framing.calm else pane.note
        yield from paragraph(one_line(note, 2000), width, role)
    elif trial and not trial.verdict and (note := TrialView(trial).answer.end_note):
        yield from paragraph(f"└ {note}", width, "error")
    elif pane.phase is Phase.READY and not framing.calm:
        yield from paragraph("ctrl+r sends the prompt", width, "dim")
    if trial is None or trial.verdict is None or framing.hide_verdict or framing.calm:
        return
    if not is_latest:  # the lower edge has moved on to a later reply
        yield [Piece("└ ", trial.verdict), *joined(_verdict(trial, width - 2), width - 2)]
    elif width * height >= _ROOM_FOR_REASONS:
        reason = one_line(TrialView(trial).reason)
        yield from paragraph(f"└ {reason}", width, f"{trial.verdict} italic")


def pinned(pane: Pane, framing: Framing, size: tuple[int, int], stalled: bool) -> list[Line]:
    """At the foot of a pane, however it is scrolled."""
    width, height = size
    lines = origin(framing, width)
    if framing.calm and not framing.hide_verdict and (pane.settled or stalled):
        from semdec_tui.tui.widgets.big import big_verdict  # only the stage pays for it

        lines = [*big_verdict(pane.trial, width, height - len(lines)), *lines]
    elif stalled and not framing.calm:
        way_out = "esc stops it" if pane.slot.follows else "ctrl+f shows a recording"
        lines += paragraph(f"Nothing is coming. {way_out}.", width, "warning")
    return lines[-max(1, height - 1) :]
