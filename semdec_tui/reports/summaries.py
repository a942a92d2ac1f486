"""The shares, tokens and dollars of a group of trials, for tables that set groups side by side."""

from collections.abc import Callable, Mapping
from statistics import fmean

from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports import entries
from semdec_tui.reports.report import Entry, Record
from semdec_tui.stats.cells import Group
from semdec_tui.stats.contrast import mean_over_sentences
from semdec_tui.stats.tally import Estimate
from semdec_tui.terminal.lines import Link
from semdec_tui.text import dollars, percent, percent_range

Shares = Mapping[str, tuple[Group, Verdict]]  # by the name of their column


def share_entries(shares: Shares, title: str) -> list[Entry]:
    return [
        share_entry(
            group.given(verdict), group.tally.n, group.share_of(verdict), f"{title} · {name}"
        )
        for name, (group, verdict) in shares.items()
    ]


def share_entry(counted: Group, n: int, estimate: Estimate | None, title: str) -> Entry:
    if not estimate:
        return entries.EMPTY
    k, interval = len(counted.trials), percent_range(estimate.low, estimate.high)
    return Entry(percent(k, n), f"{k}/{n}", interval, link=Link(title, counted))


def share_record(shares: Shares) -> Record:
    record: Record = {}
    for name, (group, verdict) in shares.items():
        key = name.replace(" ", "_")
        record[f"{key}_k"], record[f"{key}_n"] = group.tally.by_verdict[verdict], group.tally.n
        record[f"{key}_open"] = len(group.open_for(verdict).trials)
        record |= entries.bounds(key, group.share_of(verdict), "share")
    return record


def mean_tokens(group: Group) -> Estimate | None:
    return _mean(group, lambda trial: trial.usage.get("completion_tokens") or None)


def mean_cost(group: Group) -> Estimate | None:
    """None unless the cost of every answer is known."""
    is_known = all(_cost(turn) is not None for t in group.answered.trials for turn in t.exchange)
    return _mean(group, _cost) if is_known else None


def total_cost(group: Group) -> float | None:
    is_known = all(_cost(trial) is not None for trial in group.answered.trials)
    return sum(_cost(trial) or 0 for trial in group.trials) if is_known else None


def tokens_entry(group: Group) -> Entry:
    return amount_entry(mean_tokens(group), lambda tokens: f"{tokens:,.0f}")


def cost_entry(group: Group) -> Entry:
    cost = total_cost(group)
    return Entry("unknown" if cost is None else dollars(cost))


def amount_entry(estimate: Estimate | None, show: Callable[[float], str]) -> Entry:
    if not estimate:
        return entries.EMPTY
    mean, low, high = map(show, estimate)
    return Entry(mean, interval="" if low == high else f"[{low}–{high}]")


def _cost(trial: Trial) -> float | None:
    return 0.0 if trial.model.is_embedded else trial.cost


def _mean(group: Group, amount: Callable[[Trial], float | None]) -> Estimate | None:
    """For a reply, with those that it follows. With no spread, the bounds are the mean."""
    counted = group.answered.where(lambda t: all(amount(turn) is not None for turn in t.exchange))
    means = [
        fmean(sum(amount(turn) or 0 for turn in trial.exchange) for trial in own.trials)
        for own in counted.by_sentence.values()
    ]
    if len(set(means)) > 1 and (estimate := mean_over_sentences(means)):
        return estimate._replace(low=max(0.0, estimate.low))
    return Estimate(fmean(means), fmean(means), fmean(means)) if means else None
