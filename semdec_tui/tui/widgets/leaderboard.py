"""A hunt's sentences, the best first."""

import math

from rich.cells import cell_len

from semdec_tui.experiment.hunt import CandidateSource
from semdec_tui.stats.standings import Standing, Standings
from semdec_tui.stats.tally import Share
from semdec_tui.terminal.lines import Line, Piece, left, paragraph, right
from semdec_tui.terminal.look import BLOCK, TRACK
from semdec_tui.text import count, one_line, percent_range
from semdec_tui.tui.widgets.drawn import clip

_FIGURE = 16


def leaderboard(standings: Standings, width: int) -> list[Line]:
    tried, missed = [each for each in standings.ranked if each.search.n], standings.by_missed_sums
    lines: list[Line] = []
    if finalists := standings.finalists:
        heading = "Fooled on fresh calculations, with a 95% interval"
        lines += paragraph(heading, width, "bold accent")
        for place, each in enumerate(finalists, 1):
            rts = Share(each.confirmed.rts, each.confirmed.n)
            _, low, high = rts.estimate or (0, 0, 1)
            lines.append(_row(place, each, rts, percent_range(low, high), "RtS", width))
        lines.append([])
    by = "by missed results, as nothing has fooled it" if missed else "by how often it was fooled"
    heading = f"The search, {by}. Luck flatters the leaders."
    lines += paragraph(heading if tried else "Waiting for the first answers…", width, "bold accent")
    for place, each in enumerate(tried, 1):
        tally = each.search
        source = "" if each.source is CandidateSource.SELECTION else each.source
        share = Share(tally.n - tally.crtc if missed else tally.rts, tally.n)
        lines.append(_row(place, each, share, source, "RtC" if missed else "RtS", width))
    if untried := len(standings.ranked) - len(tried):
        lines.append([Piece(f"    {count(untried, 'sentence')} untried", "dim")])
    return lines


def _row(place: int, standing: Standing, share: Share, note: str, role: str, width: int) -> Line:
    length, sentence = width // 8, one_line(standing.stimulus.origin)
    room, filled = min(70, width - length - _FIGURE - 4), math.ceil(length * share.k / share.n)
    if cell_len(sentence) >= room:  # edits differ at their ends
        tail = sentence[-room // 4 :]
        sentence = clip(sentence, room - 1 - cell_len(tail)) + tail
    return [
        Piece(right(str(place), 3) + " ", "dim"),
        Piece(left(sentence, room)),
        Piece(BLOCK * filled, role),
        Piece(TRACK * (length - filled), "rule"),
        Piece(right(f"{share.k}/{share.n}", 6), f"bold {role}" if share.k else "dim"),
        Piece(f" {note}", "dim"),
    ]
