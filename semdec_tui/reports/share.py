"""A session as one page that tells the trick to someone who has never heard of it."""

import re
from itertools import pairwise

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.probe import ABOUT, CANNOT_READ, Probe, at_chance
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.timing import ticks
from semdec_tui.experiment.trial import Trial, in_rounds
from semdec_tui.replay.order import running_order
from semdec_tui.replay.timeline import in_playing_order
from semdec_tui.reports.formats.page import filled
from semdec_tui.reports.sections import ladder
from semdec_tui.stats.results import Results
from semdec_tui.stats.series import series_names
from semdec_tui.terminal.probe_words import leaning
from semdec_tui.terminal.typeset import Typeset
from semdec_tui.text import one_line

_MOST_SCENES = 200


def render(session: Session) -> str:
    if session.empty:
        raise SemdecError("the session has no trials to share")
    rounds = in_rounds(in_playing_order(session))
    scenes, results = running_order(session, rounds), Results([session])
    if len(scenes) > _MOST_SCENES:
        raise SemdecError(
            f"the page would tell {len(scenes):,} sentences, and the limit is {_MOST_SCENES}: "
            "save a shorter running order, with o on the stage"
        )

    def probe_note(probe: Probe) -> str:
        own = (each for each in session.probes.values() if each.model == probe.model)
        return f"It {CANNOT_READ}." if at_chance([probe]) and at_chance(own) else leaning(probe)

    return filled(
        "talk.html",
        session=session,
        scenes=[(scene, rounds[scene.shown]) for scene in scenes],
        every_series=results.series,
        ladders=[
            (ladder.finding(each).replace(name, _public(name)), ladder.curve(each))
            for each in (results.ladders if session.study.name == "ladder" else ())
            for name in [each.series.name]
        ],
        about_ladder=ladder.ABOUT,
        names=series_names(trial.slot for trial in session.trials),
        about_probe=ABOUT,
        probe_note=probe_note,
        typeset=_typeset,
        progress=_progress,
        public=_public,
    )


def _typeset(trial: Trial) -> list[tuple[str, str]]:
    """The answer in pieces, each with its styles."""
    typeset = Typeset("".join(trial.stimulus.table.by_symbol), width=36)
    typeset.update(trial.response)
    text = typeset.text.replace("\r", " ")
    marks = list(typeset.styles(0, len(text)))
    marks += [(*typeset.place(trial.evidence[0]), "evidence")] if trial.evidence else []
    first = len(text) - len(text.lstrip("\n"))
    cuts = sorted({first, len(text), *(at for mark in marks for at in mark[:2] if at > first)})
    return [
        (text[start:end], " ".join(role for a, b, role in marks if a <= start < b))
        for start, end in pairwise(cuts)
    ]


def _progress(trial: Trial) -> list[tuple[float, float, float]]:
    """How much of each text had come at each time: a share, as typesetting changes its length."""
    thought, said = len(trial.reasoning) or 1, len(trial.response) or 1
    return [
        (tick.seconds, round(tick.reasoning / thought, 4), round(tick.answer / said, 4))
        for tick in ticks(trial.timing)
    ]


def _public(name: str) -> str:
    """A model's name may hold the path of its file, or its server's address."""
    name = re.sub(r"@?\b\w+://[^\s,)]*", "", one_line(name))
    return re.sub(r"^(?:.*[/\\](?=[^/\\]*\.gguf)|(?:\w+/)?(?:[/~.]|\w:\\)\S*[/\\])", "", name)
