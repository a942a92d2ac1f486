"""What a report says before any table."""

from semdec_tui.experiment.session import Kind
from semdec_tui.reports.entries import level_name
from semdec_tui.stats.drivers import Driver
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
    tally = results.everything.tally
    spent = Spending.of(results.sessions).words
    models = count(len({series.model.key for series in results.series}), "model")
    probes = sum(len(each.probes) for each in results.probed)
    if probes and not results.everything:
        return f"{count(probes, 'probe')}, and no trial."
    return (
        f"{count(len(results.everything.trials), 'trial')} of {models}, {tally.n:,} with a "
        f"verdict: {tally.failed:,} failed, {tally.cancelled:,} cancelled, {tally.cut_off:,} cut "
        f"off, {tally.unsure:,} unsure, {tally.overruled:,} overruled."
        + (f" The sessions cost {spent}." if spent else "")
    )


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
        "Left out of every count, because a hunt's search chose them: {}.": results.searched,
        "Never sent: {} of the plan, which `run --resume` can send.": merged.unsent,
        "Sent under a higher token limit than the others of their model: {}.": sum(
            trial.limit_raised for trial in results.everything.trials
        ),
        "Answered but not graded, which `regrade` mends: {}.": sum(
            trial.ungraded for trial in results.everything.trials
        ),
        "In more than one session, and counted once: {}.": merged.shared,
        "Answered differently in two copies: {}. The latest attempt counts.": merged.diverged,
        "Labelled differently in two copies: {}. Neither label counts; see Review.": sum(
            trial.disputed for trial in results.everything.trials
        ),
        "Left out, because another has the same model, prompt and sampling seed: {}.": (
            results.redrawn
        ),
    }
    pairs = results.between_models
    unlike = {
        f"Only the trials with {one_line(', '.join(map('='.join, results.where)))}.": results.where,
        "Some models met different sentences. Tests between them use only those that they share.": (
            any(pair.narrowed or "sentences" in pair.left_out for pair in pairs)
        ),
        "A hunt's finalists were picked for their results, so no effect is estimated.": (
            results.hunts and results.everything.trials
        ),
        "Fixed additions and fresh draws are counted apart.": (
            len({series.draws for series in results.series}) > 1
        ),
    }
    return [
        *kinds,
        *(text for text, holds in unlike.items() if holds),
        *(text.format(count(n, "trial")) for text, n in counted.items() if n),
    ]


def driver_note(driver: Driver) -> str:
    own, rest = driver.own, driver.rest
    return (
        f"One sentence drives {level_name(driver.level)} for {driver.series.name}: "
        f"“{one_line(driver.sentence)}” has {own.k} {driver.outcome} in {count(own.n, 'trial')}, "
        f"and the others {rest.k} in {rest.n}."
    )
