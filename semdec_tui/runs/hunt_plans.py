"""The next plan of a hunt: a wave of the search or, once that is spent, the confirming trials."""

import secrets
from collections import Counter
from collections.abc import Sequence

from semdec_tui.experiment.controls import with_controls
from semdec_tui.experiment.hunt import CandidateSource, Hunt
from semdec_tui.experiment.plan import Plan, Step, drawn_for
from semdec_tui.experiment.prompt import Prompt, wording_of
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.study import StudyPhase
from semdec_tui.stats.spending import Spending
from semdec_tui.stats.standings import Standings, allot

FINALISTS = 3
_CONFIRMING = 0.4  # of the requests
_SELECTION = 0.6  # of the search: the most that first tries of the selection may take
_WAVE = 8
_CONFIRMED_UNDER = (Condition.SENTENCE, Condition.NONSENSE)


class HuntPlans:
    """As the session stands now."""

    def __init__(self, session: Session, hunt: Hunt, held_back: float = 0.0) -> None:
        """`held_back` is the dollars that the last request must be able to reserve."""
        self._session, self._hunt = session, hunt
        self.asked = Counter(
            slot.prompt.stimulus.origin
            for plan in session.plans
            for slot in plan.slots
            if slot.search
        )
        self.standings = Standings.of(hunt, session.trials)
        self._used = self.asked.total() + hunt.times(CandidateSource.WRITER)
        self._allowed, self._priced = hunt.requests, hunt.budget is None
        if hunt.budget is not None and (answers := [t for t in session.trials if t.answered]):
            # A little is held back, since the answers to come may cost more.
            spent = Spending.of([session]).most
            held_back = max(held_back, *(trial.cost or 0 for trial in answers))
            each, left = 1.05 * spent / len(answers), max(0.0, hunt.budget - spent - held_back)
            self._allowed = min(hunt.requests, self._used + int(left / each) if each else 10**9)
            self._priced = True
        self.search = self._allowed - max(2, int(_CONFIRMING * self._allowed))

    @property
    def short_of_money(self) -> bool:
        return self._allowed < self._hunt.requests

    @property
    def progress(self) -> float:
        """The share of the search that is spent."""
        return self._used / self.search if self.search > 0 else 1.0

    @property
    def untried(self) -> list[str]:
        """Those that there is room for."""
        room = max(1, int(_SELECTION * self.search))
        return [
            sentence
            for each in self._hunt.candidates
            for prompt in each.prompts[: room if each.source is CandidateSource.SELECTION else None]
            if (sentence := prompt.stimulus.origin) not in self.asked
        ]

    def next(self) -> Plan | None:
        if self._used < self.search:
            return self._plan(StudyPhase.SEARCH, self._wave())
        pairs = (self._allowed - self._used) // len(_CONFIRMED_UNDER)
        tried = [each.stimulus.origin for each in self.standings.ranked if each.search.n]
        finalists = tried[: min(FINALISTS, max(1, pairs // 5))]
        sentences = finalists * (pairs // (len(finalists) or 1))
        return self._plan(StudyPhase.CONFIRM, sentences) if sentences else None

    def _wave(self) -> Sequence[str]:
        size = max(_WAVE, self.search // 40) if self._priced else 1
        size = min(size, self.search - self._used)
        if untried := self.untried:
            return untried[:size]
        ranked = self.standings.ranked
        tallies = {s.stimulus.origin: s.search for s in ranked if s.stimulus.origin in self.asked}
        return allot(tallies, self.asked, size, most=max(3, self.search // 8))

    def _plan(self, phase: StudyPhase, sentences: Sequence[str]) -> Plan:
        """Every step draws anew, so that a sentence wins and not one lucky table."""
        hunt, prompts, repeats, steps = self._hunt, self._hunt.by_sentence, self.asked.copy(), []
        wording = wording_of(next(iter(prompts.values())))
        for sentence in sentences:
            repeats[sentence] += 1
            [drawn] = drawn_for((prompts[sentence].stimulus,), hunt.seed, repeats[sentence])
            variants = [drawn] if phase is StudyPhase.SEARCH else with_controls(drawn)
            asked = (Prompt.of(v, wording) for v in variants if v.condition in _CONFIRMED_UNDER)
            steps.append(Step(repeats[sentence], tuple(asked)))
        return Plan(
            secrets.token_hex(6),
            (hunt.model,),
            tuple(steps),
            hunt.seed,
            fresh=True,
            after=self._session.planned,
            sentences=tuple(dict.fromkeys(sentences)),
            study=hunt.name,
            phase=phase,
        )


def is_confirming(session: Session) -> bool:
    return any(plan.phase is StudyPhase.CONFIRM for plan in session.plans)
