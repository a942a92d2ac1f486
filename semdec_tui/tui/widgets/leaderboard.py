"""A hunt's sentences, the best first."""

from semdec_tui.experiment.hunt import Source
from semdec_tui.stats.share import Share
from semdec_tui.stats.standings import Standing, Standings
from semdec_tui.terminal.bars import verdict_bar, verdict_legend
from semdec_tui.terminal.lines import Line, Piece, left, paragraph, right
from semdec_tui.text import count
from semdec_tui.tui.widgets.drawn import clip

_FIGURE = 20


def leaderboard(standings: Standings, width: int) -> list[Line]:
    tried = [each for each in standings.ranked if each.search.n]
    lines: list[Line] = []
    if finalists := standings.finalists:
        lines.append(
            [Piece("Confirmed on fresh additions: RtS, with its 95% interval", "bold accent")]
        )
        lines += [*(_row(n, each, True, width) for n, each in enumerate(finalists, 1)), []]
    by = "by missed sums, since nothing is RtS" if standings.by_missed_sums else "by RtS"
    heading = f"The search, {by}. A leader's rate here is inflated."
    lines += paragraph(heading if tried else "Waiting for the first answers…", width, "bold accent")
    lines += [_row(n, each, False, width) for n, each in enumerate(tried, 1)]
    untried = len(standings.ranked) - len(tried)
    rest = Piece(f"{count(untried, 'sentence')} untried" * bool(untried), "dim")
    return [*lines, [], [*verdict_legend(0), rest]]


def _row(place: int, standing: Standing, confirmed: bool, width: int) -> Line:
    tally, bar = standing.confirmed if confirmed else standing.search, width // 5
    figure = f"{tally.rts}/{tally.n}"
    if confirmed and (rate := Share(tally.rts, tally.n).estimate):
        figure += f" {rate.value:.0%} [{100 * rate.low:.0f}–{100 * rate.high:.0f}]"
    elif standing.source is not Source.SELECTION:
        figure += f" {standing.source}"
    room = width - bar - _FIGURE - 5
    return [
        Piece(right(str(place), 3) + " ", "dim"),
        Piece(left(clip(standing.stimulus.origin, room - 1), room), "bold" * confirmed),
        *verdict_bar(tally, bar),
        Piece(f" {figure}", "RtS" if tally.rts else "dim"),
    ]
