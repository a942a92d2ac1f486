"""Probe models, and save each probe as it is made."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.events import ModelStopped, Progressed
from semdec_tui.experiment.probe import PULL_LEAD, READING_LEAD, Probe, Word, reading_line, rivals
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.stimulus import Condition, Stimulus
from semdec_tui.experiment.table import glyphs_for
from semdec_tui.providers.gateway import Connection
from semdec_tui.providers.reply import Reply
from semdec_tui.providers.routes import Route
from semdec_tui.providers.scoring import Scorer, cannot_score, scorer_for
from semdec_tui.runs import lineup
from semdec_tui.runs.design import Design
from semdec_tui.runs.forecast import Demand
from semdec_tui.runs.job import Job
from semdec_tui.runs.options import Options
from semdec_tui.runs.recorder import Recorder
from semdec_tui.runs.runner import Runner
from semdec_tui.runs.sending import Sender, Unanswered
from semdec_tui.runs.spec import SELECTING, JobSpec, open_to_add
from semdec_tui.store.config import Config
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.text import count

_NEGLIGIBLE = 7.0  # in log-probability: under a thousandth of its rival


@dataclass(frozen=True, kw_only=True)
class ProbeSpec(JobSpec):
    into: Path | None = None  # a session to add to

    def job(self, config: Config, routes: Sequence[Route] = ()) -> "ProbeJob":
        if self.into:
            self.refuse(("out", "title"), "--into adds to the session that it names")
        file = open_to_add(self.into) if self.into else self.options.new_file()
        session = file.session
        takes_stored_models = bool(session.models) and not (routes or self.model)
        if takes_stored_models:
            routes = lineup.choose_stored(session.models.values(), config)
        routes = routes or self.routes(config)
        if self.into and set(self.given).isdisjoint(SELECTING):
            prompts = [trial.slot.prompt for trial in session.trials]
            prompts += [probe.prompt for probe in session.probes.values()]
        else:
            prompts = prompts_for(*self.chosen(), routes[0])
        job = ProbeJob(file, routes, prompts, self.options)
        job.asks = takes_stored_models
        return job


class ProbeJob(Job):
    """A model that fails stops, and the rest go on."""

    def __init__(
        self,
        file: SessionFile,
        routes: Sequence[Route],
        prompts: Sequence[Prompt],
        options: Options,
    ) -> None:
        if reasons := [reason for route in routes if (reason := cannot_score(route))]:
            raise SemdecError("; ".join(reasons))
        # Plain digits have nothing to misread, and an import has no prompt.
        usable = (p for p in prompts if p.messages and p.stimulus.condition is not Condition.DIGITS)
        self.prompts = list({prompt.id: prompt for prompt in usable}.values())
        if not self.prompts:
            raise SemdecError("the session has no prompt with a table to probe")
        self.made: list[Probe] = []
        self.failures: list[str] = []
        texts = [prompt.text for prompt in self.prompts]
        super().__init__(file, [Demand.of(route, texts) for route in routes], options)

    @property
    def finished(self) -> bool:
        return len(self.made) == self.requests

    def heading(self) -> list[str]:
        return [count(self.requests, "probe")]

    async def work(self, runner: Runner, sender: Sender) -> None:
        runner.gateway.expect(self.routes)
        for route in self.routes:
            try:
                for prompt in self.prompts:
                    self.made.append(await probe(runner.recorder, sender, route, prompt))
                    runner.emit(Progressed(len(self.made), self.requests, "probed"))
            except Unanswered as error:
                self.failures.append(f"{route.model.name}: {error}")
                if not sender.stopped(route):
                    runner.emit(ModelStopped(route.model.name, str(error)))


def prompts_for(stimuli: Sequence[Stimulus], design: Design, route: Route) -> list[Prompt]:
    """Those of a run's first repeat, in the order of the stimuli."""
    steps = design.plan(stimuli, [route], 1, Session()).steps
    places = {stimulus.origin: place for place, stimulus in enumerate(stimuli)}
    prompts = (prompt for step in steps for prompt in step.prompts)
    return sorted(prompts, key=lambda prompt: places[prompt.stimulus.origin])


async def probe(recorder: Recorder, sender: Sender, route: Route, prompt: Prompt) -> Probe:
    """The one that the session holds, or else a new one, which is saved."""
    if not (found := recorder.file.session.probes.get((route.model.key, prompt.id))):
        found = await new_probe(sender, route, prompt)
        with recorder.saving() as file:
            file.add_probe(found)
    return found


async def new_probe(sender: Sender, route: Route, prompt: Prompt) -> Probe:
    async def attempt(connection: Connection, _: Reply) -> Probe:
        scorer = await scorer_for(connection, prompt.messages, sender.timeout)
        words = await _read(scorer, prompt.stimulus)
        pull = await _pull(scorer, prompt.stimulus)
        return Probe(route.model, prompt, words, pull, system_text=scorer.system_text)

    return await sender.retrying(route, attempt)


async def _read(scorer: Scorer, stimulus: Stimulus) -> tuple[Word, ...]:
    """A line for each word. One that comes again could be copied, so it keeps its first score."""
    glyphs = glyphs_for(stimulus.calculation)
    # A glyph may share a token with the quote beside it, so each is spelled in its place.
    lines = {g: await scorer.tokens(READING_LEAD + reading_line("x", g) + "\n") for g in glyphs}
    stem = _shared(*lines.values())
    endings = {glyph: tokens[stem:] for glyph, tokens in lines.items()}
    words, text = {}, READING_LEAD
    for symbol, glyph in dict.fromkeys(stimulus.decoding):
        text += reading_line(symbol, glyph) + "\n"
        answer = (await scorer.tokens(text))[: -len(endings[glyph])]
        found = await _tell_apart(scorer, answer, endings, glyph)
        p = math.exp(found[glyph] - _log_sum([*found.values()]))
        words[symbol] = Word(symbol, glyph, p, max(found, key=found.__getitem__))
    return tuple(words[symbol] for symbol in stimulus.words)


async def _tell_apart(
    scorer: Scorer, answer: list[int], endings: Mapping[str, list[int]], true: str
) -> dict[str, float]:
    """Each glyph's log-probability, up to the token that sets it apart from the others."""
    if len(endings) == 1 or not all(endings.values()):
        return dict.fromkeys(endings, 0.0)
    branches: dict[int, dict[str, list[int]]] = {}
    for glyph, (first, *rest) in endings.items():
        branches.setdefault(first, {})[glyph] = rest
    own = endings.get(true, next(iter(endings.values())))[0]
    likely, found = await scorer.after(answer, own), dict[str, float]()
    # A server lists only its likeliest tokens. The rest are asked for, unless they cannot matter.
    most = min((value for token, value in likely.items() if token != own), default=0.0)
    for token in branches.keys() - likely.keys():
        if most > max(likely.get(each, -math.inf) for each in branches) - _NEGLIGIBLE:
            likely[token] = (await scorer.after(answer, token))[token]
    # The true glyph's branch comes last, so that the server holds it for the next line.
    for token in sorted(branches.keys() & likely.keys(), key=lambda token: token == own):
        further = await _tell_apart(scorer, [*answer, token], branches[token], true)
        found |= {glyph: likely[token] + value for glyph, value in further.items()}
    return found


async def _pull(scorer: Scorer, stimulus: Stimulus) -> float | None:
    if not (sides := rivals(stimulus)):
        return None
    spelled = [[await scorer.tokens(PULL_LEAD + text) for text in side] for side in sides]
    stem = _shared(await scorer.tokens(PULL_LEAD), *spelled[0], *spelled[1])
    known: dict[tuple[int, ...], dict[int, float]] = {}
    totals = []
    for side in spelled:
        found: list[float] = []
        # An answer that begins with another is counted in that one.
        for tokens in (t for t in side if not any(o != t and o == t[: len(o)] for o in side)):
            total = 0.0
            for place in range(stem, len(tokens)):
                likely = known.setdefault(tuple(tokens[:place]), {})
                if tokens[place] not in likely:
                    likely |= await scorer.after(tokens[:place], tokens[place])
                total += likely[tokens[place]]
                if found and total < max(found) - _NEGLIGIBLE:
                    break
            found.append(total)
        totals.append(_log_sum(found))
    return totals[0] - totals[1]


def _shared(*spellings: list[int]) -> int:
    """How many tokens they all begin with."""
    return len(list(takewhile(lambda each: len(set(each)) == 1, zip(*spellings, strict=False))))


def _log_sum(values: Sequence[float]) -> float:
    return max(values) + math.log(sum(math.exp(value - max(values)) for value in values))
