"""What a job is likely to cost, and the smallest effect that a plan can show."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from semdec_tui.experiment.session import Session
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.trial import Slot
from semdec_tui.providers.prices import priced
from semdec_tui.providers.routes import Route
from semdec_tui.stats.contrast import MIN_SENTENCES, detectable
from semdec_tui.store.sessions.index import saved_paths, summaries, usage_of
from semdec_tui.text import dollars, one_line

_CHARACTERS_PER_TOKEN = 3.5
_ANSWER_TOKENS, _THINKING_TOKENS = 500, 2500
_SESSIONS_READ = 30


class Demand(NamedTuple):
    """What a job will send to one model."""

    route: Route
    requests: int
    characters: float  # in a prompt, on average

    @classmethod
    def of(cls, route: Route, texts: Sequence[str], requests: int | None = None) -> "Demand":
        return cls(route, len(texts) if requests is None else requests, fmean(map(len, texts)))


class Forecast(NamedTuple):
    dollars: float  # for one request
    basis: str


def estimate(demand: Demand, session: Session, folder: Path) -> Forecast | None:
    """From what the model used in this session, or else in the latest saved ones."""
    route, basis = demand.route, "this session's usage"
    if route.local:
        return Forecast(0.0, basis)
    used = Counter(usage_of(session.trials).get(route.model.key, {}))
    if not (used["billed"] or used["counted"]):
        basis = "earlier sessions' usage"
        for summary in summaries(saved_paths(folder)[:_SESSIONS_READ]):
            used.update(summary.usage.get(route.model.key, {}))
    if used["billed"]:
        return Forecast(used["cost"] / used["billed"], basis)
    if used["counted"]:
        written = used["completion_tokens"] / used["counted"]
    else:
        written = _THINKING_TOKENS if route.thinks else _ANSWER_TOKENS
        written, basis = min(written, route.token_limit or written), "assumed lengths of answer"
    read = demand.characters / _CHARACTERS_PER_TOKEN
    each = priced(route, {"prompt_tokens": read, "completion_tokens": written})
    return None if each is None else Forecast(each, basis)


def likely_cost(estimates: Sequence[tuple[Demand, Forecast | None]]) -> str:
    paid = [(demand, each) for demand, each in estimates if not demand.route.local]
    parts = []
    if known := [(demand, each) for demand, each in paid if each]:
        total = sum(demand.requests * each.dollars for demand, each in known)
        bases = " and ".join(dict.fromkeys(each.basis for _, each in known))
        parts.append(f"about {dollars(total)}, an estimate from {bases}")
    if unknown := [demand.route.model.name for demand, each in paid if not each]:
        parts.append(f"unknown for {one_line(', '.join(unknown), 200)}")
    return "; ".join(parts) or "nothing, on this computer"


def smallest_effects(slots: Sequence[Slot]) -> Iterator[str]:
    """For one model with one set of settings."""
    stimuli = [slot.prompt.stimulus for slot in slots]
    plain = Counter(
        (stimulus.level, stimulus.origin, slot.series._replace(terms=0))
        for slot, stimulus in zip(slots, stimuli, strict=True)
        if stimulus.condition is Condition.SENTENCE
    )
    levels = Counter(level for level, _ in {key[:2] for key in plain})
    paired = len({key[2:] for key in plain}) > 1 or plain.total() < len(slots)
    questions = {"between levels 4b and 1": [levels["4b"], levels["1"]]}
    if paired:
        questions["between two settings, models or conditions"] = [levels.total()]
    setups = len(
        {(slot.series._replace(terms=0), slot.prompt.stimulus.condition) for slot in slots}
    )
    for question, sides in questions.items():
        if min(sides) >= MIN_SENTENCES:
            size = detectable(sides, fmean(plain.values()), setups, len(levels))
            if size < 1:
                yield f"about {100 * size:.0f} points {question}"
