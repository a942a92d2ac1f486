"""What a response pane says around its text: whose it is, its state, and why the verdict."""

import math
import re
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from semdec_tui.experiment.status import Status
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Slip, Verdict
from semdec_tui.state.panes import Pane, Phase
from semdec_tui.terminal.lines import Line, Piece, paragraph, width_of, wrapped
from semdec_tui.terminal.look import SIGNS
from semdec_tui.text import one_line
from semdec_tui.tui.widgets.big import big_lines
from semdec_tui.tui.widgets.drawn import centred, clip_name, joined

TRACE_ROLES = {"decoded": "tint-RtC", "summed": "tint-CRtC", "lure": "tint-RtS"}
_BIG_VERDICT = 4  # rows
_EVIDENCE_ROWS = 7  # with the caption
_ROOM_FOR_REASONS = 160  # cells; in fewer, the answer needs them all
_STALL = 5.0  # seconds
_ADDRESS = re.compile(r"\s*(?:to |from |at )?\S*(?:://|[/\\]\S*[/\\])\S*")
_TRACE_WORDS = {"decoded": "numbers", "summed": "result", "lure": "lure"}


class Framing(NamedTuple):
    """How a screen presents a pane."""

    recorded: datetime | None = None  # a fallback for a live trial
    bookmarked: bool = False
    among_controls: bool = False
    hide_verdict: bool = False
    hide_model: bool = False
    calm: bool = False  # for the stage: no figures and no reasons
    raw: bool = False  # as the model wrote it, and not typeset
    live: bool = False
    on_evidence: bool = False  # it scrolls to the words that decided the verdict, not to the end


def title(pane: Pane, framing: Framing, width: int) -> Line:
    line = [Piece("RECORDED", "on-recording"), Piece(" ")] if framing.recorded else []
    line += [Piece("◆ ", "recording")] if framing.bookmarked else []
    width -= sum(len(span.text) for span in line)
    condition = pane.slot.prompt.stimulus.condition
    name = "model hidden" if framing.hide_model else pane.slot.model.name
    if framing.among_controls or condition is not Condition.SENTENCE:
        name = clip_name(name, max(12, width - len(condition) - 3))
        return line + joined([Piece(condition.value, "bold text"), Piece(name, "dim")], width)
    return [*line, Piece(clip_name(name, width), "bold text")]


def status(pane: Pane, framing: Framing, now: float, width: int) -> Line:
    parts, trial = [_state(pane, framing, now)], pane.trial
    if trial and trial.verdict and pane.phase is Phase.ENDED and not framing.hide_verdict:
        verdict, doubt = trial.verdict, "unsure" if trial.unsure else "overruled" * trial.overruled
        parts = [Piece(f"{SIGNS[verdict]} {verdict.named}", f"bold {verdict}"), Piece(doubt, "dim")]
        if width_of(joined(parts, 1000)) > width:
            mark = "?" if trial.unsure else "*" * trial.overruled
            parts = [parts[0]._replace(text=f"{SIGNS[verdict]} {verdict.plain}{mark}")]
        parts.append(Piece("cut off" * (trial.status is Status.CUT_OFF), "warning"))
    timed = pane.phase is Phase.STREAMING or (pane.phase is Phase.ENDED and pane.seconds(now))
    if timed and not framing.hide_model:
        parts.append(Piece(f"{pane.seconds(now):.1f} s", "dim"))
        if (speed := pane.speed(now)) and not framing.calm:
            rate = f"{speed[0]:.1f}" if speed[0] < 10 else f"{speed[0]:.0f}"
            parts.append(Piece(f"{'' if speed[1] else '~'}{rate} tok/s", "dim"))
    if pane.attempt > 1:
        parts.append(Piece(f"attempt {pane.attempt}", "dim"))
    return joined(parts, width)


def _state(pane: Pane, framing: Framing, now: float) -> Piece:
    trial = pane.trial
    if pane.phase is Phase.STREAMING:
        if is_stalled(pane, framing, now):
            return Piece("! stalled", "bold warning")
        doing = "writing" if pane.answer else "thinking" if pane.reasoning else "waiting"
        return Piece(f"● {doing}", "accent")
    if pane.phase is Phase.WAITING:
        if pane.until is None:
            return Piece("◌ loading", "accent")
        return Piece(f"↻ retry in {max(0, math.ceil(pane.until - now))} s", "warning")
    if pane.phase is not Phase.ENDED or trial is None:
        return Piece(
            {Phase.READY: "ready", Phase.QUEUED: "queued"}.get(pane.phase, "not sent"), "dim"
        )
    if trial.verdict:
        return Piece("done", "dim")
    words = {Status.FAILED: "! failed", Status.CANCELLED: "■ stopped", Status.CUT_OFF: "! cut off"}
    lacking = words.get(trial.status, "! no answer")
    return Piece("! not graded" if trial.ungraded else lacking, "bold error")


def is_stalled(pane: Pane, framing: Framing, now: float) -> bool:
    """Reading a prompt, or thinking unseen, is slower than writing."""
    return framing.live and pane.silence(now) > (_STALL if pane.first_text else 3 * _STALL)


def heading(pane: Pane, framing: Framing, width: int) -> Iterator[Line]:
    if framing.recorded:
        yield from paragraph(f"From {framing.recorded:%Y-%m-%d}; not counted.", width, "recording")
    if framing.among_controls:
        yield from paragraph(one_line(pane.slot.prompt.stimulus.sentence, 200), width, "accent")


def fold_line(pane: Pane, framing: Framing, unfolded: bool, width: int) -> Iterator[Line]:
    """The line that folds the reasoning, and under it the key to the marks in it."""
    thinking = pane.phase is Phase.STREAMING and not (pane.answer or pane.budget_ended)
    words = f"{'▾' if unfolded else '▸'} {'thinking…' if thinking else 'reasoning'}"
    size = "" if thinking else f"{len(pane.reasoning):,} characters"
    yield joined([Piece(words, "dim bold"), Piece(size, "dim")], width)
    if pane.trial and pane.trial.trace and not framing.hide_verdict:
        key = [Piece("│", "rule")]
        for step, role in TRACE_ROLES.items():
            if getattr(pane.trial.trace, step):
                key += [Piece(" "), Piece(_TRACE_WORDS[step], role)]
        yield from [key] if len(key) > 1 else []


def budget_line(pane: Pane, unfolded: bool, width: int) -> Iterator[Line]:
    """Where the server ended the reasoning. The words that it forced are shown as its own."""
    if pane.budget_ended:
        sent = pane.trial.sent if pane.trial and unfolded else {}
        forced = one_line(str(sent.get("reasoning_budget_message", "")))
        said = f" The server, not the model, then wrote “{forced}”" if forced else ""
        yield from paragraph(f"└ The thinking budget ran out.{said}", width, "warning")


def closing(pane: Pane, framing: Framing, size: tuple[int, int], stalled: bool) -> Iterator[Line]:
    trial, (width, height) = pane.trial, size
    if pane.note:
        role = "error" if trial or (pane.phase is Phase.DROPPED and pane.slot.repeat) else "dim"
        # What follows the cause is the server's own words, which may name it.
        note = _ADDRESS.sub("", pane.note.partition(": ")[0]) if framing.calm else pane.note
        yield from paragraph(one_line(note, 2000), width, role)
    elif trial and trial.status is Status.CUT_OFF and not (trial.verdict or trial.ungraded):
        yield from paragraph("└ Cut off by the token limit, so it has no verdict.", width, "error")
    elif pane.phase is Phase.READY and not framing.calm:
        yield from paragraph("ctrl+r sends the prompt", width, "dim")
    if stalled or (framing.live and framing.calm and trial and trial.failed):
        silence = "Nothing is coming. " * stalled
        yield from paragraph(f"{silence}ctrl+f shows a recording.", width, "warning")
    if trial is None or trial.verdict is None or framing.hide_verdict:
        return
    if framing.calm:
        rows, name = min(_BIG_VERDICT, height - _EVIDENCE_ROWS), trial.verdict.plain
        name += "?" * trial.unsure
        badge = [Piece(f" {name.upper()} ", f"on-{trial.verdict}")]
        word = big_lines(name, f"{trial.verdict} bold", width, rows) or [badge]
        caption = list(paragraph("perhaps " * trial.unsure + trial.caption, width, "dim"))
        # As many lines as its neighbours have, so that the verdicts stand level.
        caption += [[]] * (len(wrapped(Verdict.CRTC.meaning, width)) - len(caption))
        yield from centred([*word, *caption], width)
    elif width * height >= _ROOM_FOR_REASONS:
        yield from paragraph("└ " + one_line(_why(trial)), width, f"{trial.verdict} italic")


def _why(trial: Trial) -> str:
    assert trial.grade
    grade, label = trial.grade, trial.label
    why = grade.reason
    if grade.slip:
        why += "" if grade.slip is Slip.UNKNOWN else f"; the mistake is in the {grade.slip}"
    said = f"the grader said {grade.verdict.plain}" if grade.verdict else "the grader gave none"
    if trial.opinion and not label:
        why = f"judged by {trial.opinion.judge}; {said}: {why}"
    elif label and label.verdict is not grade.verdict:
        why = f"a person's verdict; {said}: {why}"
    elif label:
        why = f"confirmed: {why}"
    elif grade.unsure:
        why = f"unsure: {why}"
    return f"{why}. Note: {label.note}" if label and label.note else why
