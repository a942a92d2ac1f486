"""Controls, wordings and thinking: each arm beside its baseline, with the difference."""

from collections.abc import Iterator, Sequence

from semdec_tui.reports import entries
from semdec_tui.reports.report import Block, Chart, Entry, Mark, Panel, Plot, ReportTable
from semdec_tui.stats.cells import Group
from semdec_tui.stats.results import Results
from semdec_tui.stats.studies import Contrast, Stratum, Study, can_deceive
from semdec_tui.terminal.lines import Link

_INTERVALS = (
    "A difference is the row's CRtC share minus that of the first row of its level, in points, "
    "over the sentences that both have. Its 95% interval takes the sentence as the unit. "
    "One that leaves out zero is marked; none is adjusted for the others."
)


def controls(results: Results) -> list[Block]:
    reading = (
        "Against the sentence, scrambled shows the effect of word order, nonsense that of real "
        "words, and digits whether the model can add at all."
    )
    return _blocks(results.controls, "controls", "Matched controls", "condition", [reading])


def wordings(results: Results) -> list[Block]:
    return _blocks(results.wordings, "wordings", "Wordings side by side", "wording", [])


def thinking(results: Results) -> list[Block]:
    reading = "Each pair has the same model, wording and other settings."
    return _blocks(results.thinking, "thinking", "Thinking on and off", "thinking", [reading])


def _blocks(
    studies: Sequence[Study], name: str, title: str, arm: str, reading: list[str]
) -> list[Block]:
    if not studies:
        return []
    table = ReportTable(
        title,
        ["level", arm, "CRtC", "difference", "RtS"],
        [Panel(s.model, [row for each in s.strata for row in _rows(s, each)]) for s in studies],
        [*(note for study in studies for note in _caveats(study)), *reading, _INTERVALS],
        labels=2,
    )
    bars = [Plot(study.model, list(_bars(study))) for study in studies]
    found: list[Block] = [table, Chart(name, f"{title}: responses", bars, "CRtC")]
    plots = [Plot(study.model, marks) for study in studies if (marks := list(_estimates(study)))]
    if plots:
        title, measure = f"{title}: differences in CRtC", "difference in points"
        baselines = " or ".join(dict.fromkeys(f"“{study.baseline}”" for study in studies))
        notes = [f"Each row minus {baselines}, with a 95% interval over sentences."]
        found.append(Chart(f"{name}-differences", title, plots, measure, (-100, 100), notes))
    return found


def _arms(study: Study, stratum: Stratum) -> Iterator[tuple[str, Group, Contrast | None]]:
    yield study.baseline, stratum.baseline, None
    for contrast in stratum.contrasts:
        yield contrast.arm, contrast.trials, contrast


def _title(study: Study, stratum: Stratum, arm: str) -> str:
    return f"{entries.place(study.model, stratum.level)} · {arm}"


def _rows(study: Study, stratum: Stratum) -> Iterator[list[Entry]]:
    for arm, group, contrast in _arms(study, stratum):
        title = _title(study, stratum, arm)
        difference = Entry("no claim" if contrast else "")
        if contrast and contrast.crtc:
            difference = entries.difference(contrast.crtc)
        rts = entries.outcome("RtS", group, title, with_n=False)
        yield [
            Entry("" if contrast else stratum.level),
            Entry(arm, link=Link(title, group)),
            entries.outcome("CRtC", group, title),
            difference,
            rts if can_deceive(group) else entries.EMPTY,
        ]


def _bars(study: Study) -> Iterator[Mark]:
    for stratum in study.strata:
        for arm, group, _ in _arms(study, stratum):
            yield entries.bar(f"{stratum.level} {arm}", group, _title(study, stratum, arm))


def _estimates(study: Study) -> Iterator[Mark]:
    for stratum in study.strata:
        for contrast in stratum.contrasts:
            if contrast.crtc:
                link = Link(_title(study, stratum, contrast.arm), contrast.trials)
                figure = entries.difference(contrast.crtc)
                yield Mark(f"{stratum.level} {contrast.arm}", link, figure, contrast.crtc)


def _caveats(study: Study) -> Iterator[str]:
    contrasts = [contrast for stratum in study.strata for contrast in stratum.contrasts]
    for reason in dict.fromkeys(contrast.no_claim for contrast in contrasts if contrast.no_claim):
        yield f"No claim for {study.model}: {reason}."
