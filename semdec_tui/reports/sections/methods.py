"""A methods paragraph, made only of what the sessions record."""

from collections import Counter
from collections.abc import Iterable

from semdec_tui.experiment.settings import flat
from semdec_tui.experiment.stimulus import LEVELS, Condition
from semdec_tui.reports.report import Block, Prose
from semdec_tui.stats.cells import Group
from semdec_tui.stats.paper_counts import CITATION
from semdec_tui.stats.results import Results
from semdec_tui.stats.significance import THRESHOLD, Method
from semdec_tui.text import count, one_line

_NOT_SETTINGS = ("model", "seed", "stream", "stream_options")
_TESTS = {
    Method.FISHER: "Fisher's exact test (two-sided)",
    Method.PAPER: "the paper's paired t-test on sorted outcomes, which overstates the evidence",
}


def blocks(results: Results) -> list[Block]:
    if not results.everything:
        return []
    paragraphs = [_design(results), _models(results), _grading(results), _statistics(results)]
    return [Prose("How these results were made", [one_line(text) for text in paragraphs])]


def _design(results: Results) -> str:
    trials = results.everything.trials
    sessions = {session.id: session for session in results.sessions}.values()
    levels = {trial.stimulus.level for trial in trials}
    conditions = {trial.stimulus.condition for trial in trials}
    repeats = Counter((trial.cell, trial.stimulus.origin) for trial in trials).values()
    fewest, most = min(repeats), max(repeats)
    wordings, operations, terms = (
        _listed(series.design[key] for series in results.series)
        for key in ("wording", "operation", "terms")
    )
    plans = [plan for session in results.sessions for plan in session.plans]
    days = sorted({f"{session.created:%Y-%m-%d}" for session in sessions})
    sentences = [
        f"The task is that of {CITATION}: a calculation is spelled in new symbols that read as a "
        "sentence.",
        f"There were {count(len(results.everything.by_sentence), 'sentence')} "
        f"(levels: {_listed(level for level in LEVELS if level in levels)}; "
        f"conditions: {_listed(each for each in Condition if each in conditions)}; "
        f"prompt wording: {wordings}; operation: {operations}; terms: {terms}), with "
        f"{f'{fewest} to ' if fewest < most else ''}{count(most, 'trial')} for each sentence, "
        "model, wording and condition.",
    ]
    if fresh := sum(plan.fresh for plan in plans):
        which = "Each repeat" if fresh == len(plans) else "In some runs, each repeat"
        sentences.append(f"{which} drew a new calculation, new fillers and a new order of rows.")
    if plans:
        sentences.append(f"Seed of the plan: {_listed(plan.seed for plan in plans)}.")
    sentences.append(
        f"The trials come from {count(len(sessions), 'session')}, begun "
        f"{f'on {days[0]}' if len(days) == 1 else f'between {days[0]} and {days[-1]}'} (UTC) with "
        f"semdec-tui {_listed(session.app_version for session in sessions)}."
    )
    return " ".join(sentences)


def _models(results: Results) -> str:
    groups: dict[str, list[Group]] = {}
    for series in results.series:
        groups.setdefault(series.model_name, []).append(series.trials)
    return "Models: " + " ".join(_model(name, Group.pool(cells)) for name, cells in groups.items())


def _model(name: str, group: Group) -> str:
    model = group.trials[0].model
    sent: dict[str, list[str]] = {}
    for trial in group.trials:
        request = {key: value for key, value in trial.sent.items() if key not in _NOT_SETTINGS}
        for key, value in flat(request or model.params).items():
            sent.setdefault(key, []).append(one_line(value, 60))
    served = _listed(trial.served_model for trial in group.trials if trial.served_model)
    facts = [
        f"provider {model.provider}" if model.provider else "",
        f"requested as {model.requested}" if model.requested not in ("", model.name) else "",
        f"replies named {served}" if served else "",
        *(f"{key} = {_listed(values)}" for key, values in sent.items()),
        "" if sent else "no parameters on record",
        "its chat template added system text, which the session holds"
        if any(trial.system_text for trial in group.trials)
        else "",
    ]
    return f"{name} ({'; '.join(filter(None, facts))})."


def _grading(results: Results) -> str:
    graded = results.everything.graded.trials
    if not graded:
        return "No trial has a verdict."
    tally = results.everything.tally
    versions = _listed(sorted({trial.grade.grader for trial in graded if trial.grade}))
    judged = [trial for trial in graded if trial.opinion and not trial.label]
    judge = (
        f"A judge ({_listed(trial.opinion.judge for trial in judged if trial.opinion)}), which saw "
        f"only the rules, the stimulus and the answer, decided {count(len(judged), 'verdict')} and "
        f"changed {sum(trial.verdict is not trial.rules_verdict for trial in judged):,}. "
    )
    people = _listed(label.reviewer for trial in graded for label in trial.labels if label.reviewer)
    reviewer = f"a reviewer ({people})" if people else "a reviewer"
    return (
        f"Answers were graded by rule (grader version {versions}), and reasoning text was not "
        f"graded. {judge if judged else ''}Of {count(tally.n, 'verdict')}, {reviewer} reviewed "
        f"{sum(bool(trial.labels) for trial in graded):,} and overruled {tally.overruled:,}; "
        f"{results.everything.graded.tally.unsure:,} that the grader was unsure of had no review. "
        f"Left out of every denominator for want of a verdict: "
        f"{count(tally.no_verdict, 'trial')}."
    )


def _statistics(results: Results) -> str:
    text = (
        f"Shares have 95% Wilson intervals. The paper's Tables 5 to 10 use "
        f"{_TESTS[results.method]}, with Holm's adjustment and a threshold of {THRESHOLD}."
    )
    if not results.effects.found:
        return text
    return (
        f"{text} Effects were estimated by least squares within cells that agree on the model, its "
        "settings, the wording, the condition, the operation, the terms, the kind of draw and the "
        "sentence's length, and were paired by sentence where both sides met it. The sentence was "
        "the unit of the 95% intervals, from Student's t. A share's error was never less than "
        "independent trials would give, after Agresti and Caffo's adjustment. Intervals and "
        "p-values hold however the trials with no sure verdict are counted. An effect was claimed "
        f"if it stood at 5% after Holm's adjustment for {len(results.effects.family):,} "
        "comparisons; effects on tokens were adjusted apart, at 1%."
    )


def _listed(items: Iterable[object], most: int = 8) -> str:
    distinct = [one_line(str(item), 80) for item in dict.fromkeys(items)]
    more = f" and {len(distinct) - most:,} more" if len(distinct) > most else ""
    return ", ".join(distinct[:most]) + more
