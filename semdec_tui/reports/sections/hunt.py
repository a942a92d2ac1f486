"""What a hunt found, from its confirming trials alone."""

from typing import Any

from semdec_tui.experiment.hunt import Hunt
from semdec_tui.reports import entries
from semdec_tui.reports.report import Block, Entry, Panel, Prose, ReportTable
from semdec_tui.stats.results import Results
from semdec_tui.stats.share import Share
from semdec_tui.stats.standings import Standing, Standings
from semdec_tui.text import count, one_line

_NOTE = (
    "A winner's rate in the search is inflated, so the finalists were asked again on fresh "
    "additions and tables, and only those trials are here. Each interval is for its own sentence."
)


def blocks(results: Results) -> list[Block]:
    found: list[Block] = []
    for hunt, standings in results.hunts:
        found.append(Prose("What the hunt found", findings(hunt, standings), tight=True))
        found += [table(hunt, standings)] if standings.finalists else []
    return found


def findings(hunt: Hunt, standings: Standings) -> list[str]:
    name, tried = one_line(hunt.model.name), [s for s in standings.ranked if s.search.n]
    searched = count(sum(each.search.n for each in tried), "trial")
    untried = len(standings.ranked) - len(tried)
    search = f"The search tried {count(len(tried), 'sentence')} in {searched}"
    search += f", and left {untried:,} untried." if untried else "."
    if not standings.finalists:
        return [f"The hunt on {name} is unfinished: no sentence is confirmed yet.", search]
    best = standings.finalists[0]
    if best.confirmed.rts:
        rate = entries.share(Share(best.confirmed.rts, best.confirmed.n))
        sentence = one_line(best.stimulus.origin, 100)
        said = (
            f"“{sentence}” fooled {name} in {rate.count} fresh trials, {rate.text} {rate.interval}."
        )
    elif standings.by_missed_sums:
        said = f"Nothing fooled {name}. With no RtS, the sentences are ranked by missed sums."
    else:
        said = f"Nothing fooled {name} on fresh trials, so the RtS of the search is not confirmed."
    return [said, search]


def table(hunt: Hunt, standings: Standings) -> ReportTable:
    rows = [
        [
            Entry(one_line(each.stimulus.origin, 100)),
            entries.share(Share(each.confirmed.rts, each.confirmed.n)),
            *(entries.share(Share(t.crtc, t.n)) for t in (each.confirmed, each.control)),
        ]
        for each in standings.finalists
    ]
    columns = ["sentence", "RtS", "CRtC", "CRtC in nonsense"]
    return ReportTable("The finalists", columns, [Panel(one_line(hunt.model.name), rows)], [_NOTE])


def row(finalist: Standing) -> dict[str, Any]:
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
