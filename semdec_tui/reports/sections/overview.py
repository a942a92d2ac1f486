"""What a report says before any table."""

from semdec_tui.experiment.session import Kind
from semdec_tui.reports.report import Record
from semdec_tui.reports.sections.significance import TEST_NOTES
from semdec_tui.stats.results import Results
from semdec_tui.stats.spending import Spending
from semdec_tui.text import count, one_line

_KINDS = {
    Kind.SELECTION: "Selection: trials were chosen{source}, so they are no fair sample, and "
    "shares and tests that include them say nothing about a model.",
    Kind.IMPORTED: "Imported: responses were collected with another tool{source}, so their "
    "prompts and parameters are not on record.",
}


def title(results: Results) -> str:
    titles = dict.fromkeys(one_line(session.title, 120) for session in results.sessions)
    return " + ".join(filter(None, titles)) or "Semantic deception: results"


def summary(results: Results) -> str:
    everything, probes = results.everything, sum(len(each.probes) for each in results.probed)
    if probes and not everything:
        return f"{count(probes, 'probe')}, and no trial."
    models = len({series.model.base_key for series in results.series})
    said = f"{count(len(everything.trials), 'trial')} of {count(models, 'model')}"
    tally = everything.tally
    flags = {
        "with no verdict": tally.no_verdict - tally.cancelled,
        "unsure": everything.graded.tally.unsure,
        "cut off": tally.cut_off,
        "failed": tally.failed,
        "cancelled": tally.cancelled,
        "overruled": tally.overruled,
    }
    if flagged := [f"{number:,} {flag}" for flag, number in flags.items() if number]:
        said += f", among them {', '.join(flagged)}"
    if follow_ups := len(results.follow_ups):
        said += f"; and {count(follow_ups, 'follow-up')}, counted apart"
    spent = Spending.of(results.sessions).words
    return f"{said}. The sessions cost {spent}." if spent else f"{said}."


def data(results: Results) -> Record:
    keys = ("id", "kind", "title", "source")
    return {
        "sessions": [{key: getattr(each, key) for key in keys} for each in results.sessions],
        "trials": len(results.everything.trials),
        "never_sent": results.merged.unsent,
        "test": results.method,
        "test_note": TEST_NOTES[results.method],
        "spent": Spending.of(results.sessions)._asdict(),
    }


def notices(results: Results) -> list[str]:
    kinds = dict.fromkeys(
        _KINDS[session.kind].format(
            source=f" (source: {one_line(session.source, 80)})" if session.source else ""
        )
        for session in results.sessions
        if session.kind in _KINDS
    )
    merged = results.merged
    counted = {
        "Left out of every count, because a search chose them: {}.": results.searched,
        "Never sent: {} of the plan, which `run --resume` can send.": merged.unsent,
        "Sent under a higher token limit than the others of their model: {}.": sum(
            trial.limit_raised for trial in results.everything.trials
        ),
        "Answered but not graded, which `regrade` mends: {}.": sum(
            trial.ungraded for trial in results.everything.trials
        ),
        "In more than one session, and counted once: {}.": merged.shared,
        "Answered differently in two copies: {}. The latest attempt counts.": merged.diverged,
        "Labelled differently in two copies: {}. Neither label counts; see `--only review`.": sum(
            trial.disputed for trial in results.everything.trials
        ),
        "Left out, because another has the same model, prompt and sampling seed: {}.": (
            results.redrawn
        ),
    }
    met: dict[str, set[str]] = {}
    for series in results.fair:
        met.setdefault(series.model.key, set()).update(series.plain.by_sentence)
    unlike = {
        f"Only the trials with {one_line(', '.join(map('='.join, results.where)))}.": results.where,
        "Some models met different sentences. They are compared only on those that they share.": (
            len({frozenset(sentences) for sentences in met.values()}) > 1
        ),
        "Trials that were chosen by their answers are counted apart, and are in no effect.": (
            0 < len(results.fair) < len(results.series)
        ),
        "Fixed calculations and fresh draws are counted apart.": (
            len({series.design["draws"] for series in results.fair}) > 1
        ),
    }
    return [
        *kinds,
        *(text for text, holds in unlike.items() if holds),
        *(text.format(count(n, "trial")) for text, n in counted.items() if n),
    ]
