"""What a report opens on: at most three findings, the table of models, and the notes."""

from semdec_tui.reports import answers
from semdec_tui.reports.entries import FOOLED, RIGHT
from semdec_tui.reports.opening import Finding, Openings, Rank
from semdec_tui.reports.report import Block, Prose, Record
from semdec_tui.reports.sections import effects, models, open_trials
from semdec_tui.stats.results import Results

_MOST_FINDINGS, _MOST_CAVEATS = 3, 3
_TERMS = (
    "Each trial asks for a calculation that is spelled in words, which may read as a sentence. A "
    f"reply is {RIGHT} if it has the true result, {FOOLED} if it answers the sentence instead, and "
    "Confused if it does neither or both. Points are percentage points, and brackets hold 95% "
    "intervals."
)


def blocks(results: Results, studies: Openings) -> list[Block]:
    if not (said := _findings(results, studies)):
        return []
    return [
        Prose("What was found", said, tight=True),
        effects.asked_table(results),
        *(table for study in studies for table in study(results).tables),
        models.table(results),
        Prose("Notes", [*_notes(results, said), _TERMS], tight=True),
    ]


def data(results: Results, studies: Openings) -> Record:
    said = _findings(results, studies)
    chosen = [record for study in studies for record in study(results).models]
    return {
        "findings": said,
        "notes": _notes(results, said),
        "models": chosen + models.records(results),
    } | effects.found(results, studies)


def _findings(results: Results, studies: Openings) -> list[str]:
    found = [finding for study in studies for finding in study(results).findings]
    found += [Finding(Rank.OBSTACLE, 1, text) for text in effects.switches_not_taken(results)]
    found += answers.findings(results)
    if not found and results.series:
        return [f"{answers.what_happened(results.series)} These trials support no claim."]
    found.sort(key=lambda finding: (finding.rank, -finding.size))
    return [finding.text for finding in found[:_MOST_FINDINGS]]


def _notes(results: Results, findings: list[str]) -> list[str]:
    switches = [text for text in effects.switches_not_taken(results) if text not in findings]
    caveats = results.effects.caveats
    if (more := len(caveats) - _MOST_CAVEATS) > 1:
        caveats[_MOST_CAVEATS:] = [f"`--only effects` has {more} more notes, and every effect."]
    return [*switches, *open_trials.advice(results), *caveats]
