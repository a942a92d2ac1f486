"""A session as one page that tells the trick to someone who has never heard of it."""

import base64
import hashlib
import re
from collections.abc import Sequence
from importlib.resources import files
from itertools import pairwise
from typing import Any

import jinja2

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.probe import ABOUT, CANNOT_READ, Probe, at_chance
from semdec_tui.experiment.rounds import in_rounds
from semdec_tui.experiment.session import Kind, Session
from semdec_tui.experiment.stimulus import LEVELS, PLAIN_LEVELS, Condition
from semdec_tui.experiment.timing import ticks
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.replay.order import Scene, running_order
from semdec_tui.replay.timeline import in_playing_order
from semdec_tui.stats.paper_counts import CITATION
from semdec_tui.stats.scope import Scope, level_rows, tally_rows
from semdec_tui.stats.tally import Tally
from semdec_tui.terminal.probe_words import leaning, role, sureness
from semdec_tui.terminal.typeset import Typeset
from semdec_tui.text import one_line, printable, repair

_MOST_SCENES = 200
_HUNTED = "These sentences won a search for the most deceptive. The counts are from later trials."
_KINDS = {
    Kind.SELECTION: "These trials were picked by a person, so they are no fair sample.",
    Kind.IMPORTED: "These answers were collected with another tool.",
}


def render(session: Session) -> str:
    if session.empty:
        raise SemdecError("the session has no trials to share")
    rounds = in_rounds(in_playing_order(session))
    scenes = running_order(session, rounds)
    if len(scenes) > _MOST_SCENES:
        raise SemdecError(
            f"the page would tell {len(scenes):,} sentences, and the limit is {_MOST_SCENES}: "
            "save a shorter running order, with o on the stage"
        )
    trials, rows = session.trials, level_rows([], session.trials)
    talk = {
        "brief": session.order.brief,
        "aboutProbe": ABOUT,
        "verdicts": {verdict: verdict.plain for verdict in Verdict},
        "scenes": [_scene(scene, rounds[scene.shown], session, trials) for scene in scenes],
        "ending": [
            {
                "name": _name(row.name),
                "rows": [
                    _counts(f"Level {level}: {PLAIN_LEVELS[level]}", row.levels[level])
                    for level in LEVELS
                    if level in row.levels
                ],
            }
            for row in rows
        ],
    }
    parts = {name: (files(__name__) / f"page.{name}").read_text("utf-8") for name in ("css", "js")}
    template = (files(__name__) / "page.html").read_text("utf-8")
    page = jinja2.Template(template, autoescape=True, undefined=jinja2.StrictUndefined).render(
        **parts,
        script_hash=base64.b64encode(hashlib.sha256(parts["js"].encode()).digest()).decode(),
        talk=talk,
        title=one_line(session.title) or "Semantic deception",
        recorded=f"{session.created:%Y-%m-%d}",
        caveat=_HUNTED if session.hunt else _KINDS.get(session.kind, ""),
        citation=CITATION,
    )
    return repair(page)


def _scene(
    scene: Scene, slots: Sequence[Slot], session: Session, trials: Sequence[Trial]
) -> dict[str, Any]:
    stimulus, shown = slots[0].prompt.stimulus, session.trials_at(slots)
    rows = tally_rows(trials, [trial.slot for trial in shown], stimulus, Scope.SENTENCE)
    return {
        "level": f"Level {stimulus.level}: {LEVELS[stimulus.level]}",
        "repeat": scene.words,
        "words": stimulus.decoding,
        "sum": f"{stimulus.calculation.spaced} {stimulus.result}",
        "answers": list(map(_answer, shown)),
        "probes": [_probe(probe, session) for probe in session.probes_of(stimulus)],
        "rows": [_counts(_name(row.series, row.condition), row.tally) for row in rows],
    }


def _probe(probe: Probe, session: Session) -> dict[str, Any]:
    own = (each for each in session.probes.values() if each.model == probe.model)
    return {
        "name": _name(probe.model.name),
        "words": [(w.symbol, w.glyph, round(w.p, 3), sureness(w), role(w)) for w in probe.words],
        "note": f"It {CANNOT_READ}." if at_chance([probe]) and at_chance(own) else leaning(probe),
    }


def _answer(trial: Trial) -> dict[str, Any]:
    typeset = Typeset("".join(trial.stimulus.table.by_symbol), width=44)
    typeset.update(trial.response)
    text = printable(typeset.text.replace("\r", " "))
    marks = list(typeset.styles(0, len(text)))
    marks += [(*typeset.place(trial.evidence[0]), "evidence")] if trial.evidence else []
    cuts = sorted({0, len(text), *(at for mark in marks for at in mark[:2])})
    thought, said = len(trial.reasoning) or 1, len(trial.response) or 1
    control = trial.stimulus.condition is not Condition.SENTENCE
    return {
        "name": _name(trial.model.name, trial.stimulus.condition),
        "asked": trial.stimulus.sentence if control else "",
        "reasoning": printable(trial.reasoning.strip().replace("\r", "")),
        "pieces": [
            (text[start:end], " ".join(role for a, b, role in marks if a <= start < b))
            for start, end in pairwise(cuts)
        ],
        # As shares of each text, since typesetting changes its length.
        "ticks": [
            (tick.seconds, round(tick.reasoning / thought, 4), round(tick.answer / said, 4))
            for tick in ticks(trial.timing)
        ],
        "seconds": trial.seconds,
        "verdict": trial.verdict,
        "caption": trial.caption
        + " (unsure)" * trial.unsure,  # never an error, which may hold a URL
    }


def _counts(name: str, tally: Tally) -> dict[str, Any]:
    return {"name": name, "n": tally.n, "counts": tally.by_verdict, "unsure": tally.unsure}


def _name(name: str, condition: Condition = Condition.SENTENCE) -> str:
    """A model's name may hold the path of its file, or its server's address."""
    name = re.sub(r"@?\b\w+://[^\s,)]*", "", one_line(name))
    name = re.sub(r"^(?:.*[/\\](?=[^/\\]*\.gguf)|(?:\w+/)?(?:[/~.]|\w:\\)\S*[/\\])", "", name)
    return name if condition is Condition.SENTENCE else f"{name}, {condition}"
