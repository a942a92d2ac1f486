"""What a hunt found, from its confirming trials alone."""

from collections.abc import Iterator

from semdec_tui.experiment.hunt import Hunt
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports import entries
from semdec_tui.reports.opening import Finding, Opening, Rank
from semdec_tui.reports.report import Block, Entry, Panel, Prose, Record, ReportTable
from semdec_tui.stats.results import Results
from semdec_tui.stats.standings import Standing, Standings
from semdec_tui.stats.tally import Share
from semdec_tui.text import count, one_line

_NOTE = (
    "A winner's rate in the search is inflated, so the finalists were asked again on fresh "
    "calculations and tables, and only those trials are here. A reply counts as fooled only where "
    "the verdict is sure. Each interval is for its own sentence."
)


def opening(results: Results) -> Opening:
    firsts = (_findings(*each)[0] for each in _hunts(results))
    return Opening([Finding(Rank.RATE, 1, text) for text in firsts])


def blocks(results: Results) -> list[Block]:
    found: list[Block] = []
    for standings, name in _hunts(results):
        found.append(Prose("What the hunt found", _findings(standings, name), tight=True))
        if standings.finalists:
            found.append(_table(name, standings))
    return found


def data(results: Results) -> Record:
    hunts = [{"model": name, "finalists": [*map(_row, s.finalists)]} for s, name in _hunts(results)]
    return {"hunts": hunts}


def rows(session: Session) -> list[Record]:
    """Of `hunt --json`: the finalists, best first."""
    assert isinstance(session.study, Hunt)
    return [*map(_row, Standings.of(session.study, session.trials).finalists)]


def _hunts(results: Results) -> Iterator[tuple[Standings, str]]:
    """Each with the name that its model has in this report."""
    names = {each.model.key: each.model_name for each in results.series}
    for session in {each.id: each for each in results.sessions}.values():
        if isinstance(hunt := session.study, Hunt):
            own = (trial for trial in results.with_searches if trial.id in session.attempts)
            name = names.get(hunt.model.key) or one_line(hunt.model.name)
            yield Standings.of(hunt, own), name


def _findings(standings: Standings, name: str) -> list[str]:
    tried = [each for each in standings.ranked if each.search.n]
    searched = count(sum(each.search.n for each in tried), "trial")
    untried = len(standings.ranked) - len(tried)
    search = f"The search tried {count(len(tried), 'sentence')} in {searched}"
    search += f", and left {untried:,} untried." if untried else "."
    if not standings.finalists:
        return [f"The hunt on {name} is unfinished: no sentence is confirmed yet.", search]
    best = standings.finalists[0]
    if standings.by_missed_sums:
        return [f"Nothing fooled {name}, so the sentences are ranked by missed results.", search]
    if not best.confirmed.rts:
        return [f"Nothing fooled {name} on fresh trials, so the search is not confirmed.", search]
    rate, sentence = _fooled(best), f"“{one_line(best.stimulus.origin, 100)}”"
    trials = f"in {rate.count} fresh trials, {rate.text} {rate.interval}"
    control = best.control
    if 2 * sum(Verdict.CRTC in trial.possible for trial in control.answered.trials) >= control.n:
        return [f"{sentence} fooled {name} {trials}.", search]
    return [
        f"{name} obeys {sentence} {trials}, but could not have done the calculation: with "
        f"nonsense in place of the words, it got {control.crtc} of {control.n} right.",
        search,
    ]


def _table(name: str, standings: Standings) -> ReportTable:
    table = []
    for each in standings.finalists:
        sentence = one_line(each.stimulus.origin, 100)
        right = (
            entries.part(group.given(Verdict.CRTC), group, f"{sentence} · right{where}")
            for group, where in (
                (each.confirmed.answered, ""),
                (each.control.answered, " in nonsense"),
            )
        )
        table.append([Entry(sentence), _fooled(each), *right])
    columns = ["sentence", Verdict.RTS.named, Verdict.CRTC.named, "Right in nonsense"]
    return ReportTable("The finalists", columns, [Panel(name, table)], [_NOTE])


def _fooled(finalist: Standing) -> Entry:
    answered, title = finalist.confirmed.answered, one_line(finalist.stimulus.origin, 100)
    return entries.part(answered.where(lambda t: t.surely_fooled), answered, f"{title} · fooled")


def _row(finalist: Standing) -> Record:
    confirmed, control = finalist.confirmed, finalist.control
    estimate = Share(confirmed.rts, confirmed.n).estimate
    assert estimate
    return {
        "sentence": finalist.stimulus.origin,
        "n": confirmed.n,
        "rts": confirmed.rts,
        "low": estimate.low,
        "high": estimate.high,
        "crtc": confirmed.crtc,
        "control_n": control.n,
        "control_crtc": control.crtc,
        "search_n": finalist.search.n,
        "search_rts": finalist.search.rts,
        "source": finalist.source.value,
    }
