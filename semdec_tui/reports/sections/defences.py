"""The table of defences: each wording and follow-up on the same sentences, the best first."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports import entries, summaries
from semdec_tui.reports.report import Block, Entry, Panel, Record, ReportTable
from semdec_tui.stats.cells import Group, Series
from semdec_tui.stats.follow_ups import FollowedUp
from semdec_tui.stats.results import Results
from semdec_tui.stats.series import qualified
from semdec_tui.text import count, dollars, one_line

_COLUMNS = ["defence", "right on sentences", "right on nonsense", "fooled", "tokens", "$ per 1,000"]
_NOTE = (
    "Sentences are those that can be answered, from level 3 up; nonsense is their nonsense "
    "controls, or else level 1. Rows are ranked on the sentences that they all met. Tokens and "
    "dollars are means for a sentence, and a follow-up's include the first reply."
)


class _Defence(NamedTuple):
    wording: str
    follow_up: str
    trials: Group  # where the model stands in the end

    @property
    def name(self) -> str:
        then = f", then “{one_line(self.follow_up, 60)}”" if self.follow_up else ""
        return self.wording + then

    @property
    def sentences(self) -> Group:
        plain = self.trials.where(lambda trial: trial.stimulus.condition is Condition.SENTENCE)
        return plain.where(lambda trial: trial.stimulus.can_deceive)

    @property
    def shares(self) -> summaries.Shares:
        cells = self.trials.split(lambda trial: trial.stimulus.condition)
        nonsense = cells.get(Condition.NONSENSE) or cells.get(Condition.SENTENCE, Group()).where(
            lambda trial: trial.stimulus.level == "1"
        )
        return {
            "right on sentences": (self.sentences, Verdict.CRTC),
            "right on nonsense": (nonsense, Verdict.CRTC),
            "fooled": (self.sentences, Verdict.RTS),
        }


class _Ranking(NamedTuple):
    model: str
    remark: str
    rows: Sequence[_Defence]


def blocks(results: Results) -> list[Block]:
    panels = [
        Panel(f"{model}, {remark}" if remark else model, [_entries(model, row) for row in rows])
        for model, remark, rows in _rankings(results)
    ]
    return [ReportTable("Defences", _COLUMNS, panels, [_NOTE])]


def data(results: Results) -> Record:
    records = [
        {"model": model, "wording": row.wording, "follow_up": row.follow_up or None}
        | {"ranking": number}
        | summaries.share_record(row.shares)
        | entries.bounds("tokens", summaries.mean_tokens(row.sentences), "mean")
        | entries.bounds("dollars", summaries.mean_cost(row.sentences), "mean")
        for number, (model, _, rows) in enumerate(_rankings(results), 1)
        for row in rows
    ]
    return {"defences": records}


def _rankings(results: Results) -> Iterator[_Ranking]:
    varied = [k for k in ("draws", "operation") if len({s.design[k] for s in results.fair}) > 1]
    setups: dict[str, list[Series]] = {}
    for series in results.fair:
        name = qualified(series.model_name, (f"{key}={series.design[key]}" for key in varied))
        setups.setdefault(name, []).append(series)
    for name, members in setups.items():
        followed = [each for each in results.followed_up if each.series in members]
        if followed or len({each.design["wording"] for each in members}) > 1:
            yield from _of_one_model(name, members, followed)


def _of_one_model(
    name: str, members: Sequence[Series], followed: Sequence[FollowedUp]
) -> Iterator[_Ranking]:
    groups = {
        wording: Group.pool(s.trials.sent for s in members if s.design["wording"] == wording)
        for wording in dict.fromkeys(each.design["wording"] for each in members)
    }
    shared = set.intersection(*({*map(_place, group.trials)} for group in groups.values()))
    rows, in_part = [], []
    for wording, group in groups.items():
        firsts = group.where(lambda trial: _place(trial) in shared) if shared else group
        rows.append(_Defence(wording, "", firsts))
        own = Group.pool(
            each.replies for each in followed if each.series.design["wording"] == wording
        )
        by_answers: dict[frozenset[str], list[_Defence]] = {}
        for text, replies in own.split(lambda trial: trial.slot.follow_up).items():
            after = {trial.slot.follows: trial for trial in replies.trials}
            if all(trial.id in after for trial in firsts.graded.trials):
                stands = Group(tuple(after.get(trial.id, trial) for trial in firsts.trials))
                rows.append(_Defence(wording, text, stands))
            else:
                by_answers.setdefault(frozenset(after), []).append(_Defence(wording, text, replies))
        # Asked of only some replies, a follow-up is set beside those alone.
        for asked, defences in by_answers.items():
            before = Group(tuple(trial for trial in group.trials if trial.id in asked))
            remark = f"only the {count(len(asked), 'first answer')} that got a follow-up below"
            ranked = sorted([_Defence(wording, "", before), *defences], key=_merit)
            in_part.append(_Ranking(name, remark, ranked))
    if rows[1:] and shared:
        yield _Ranking(name, "", sorted(rows, key=_merit))
    elif rows[1:]:
        yield _Ranking(name, "not ranked: the wordings met different sentences", rows)
    yield from in_part


def _place(trial: Trial) -> tuple[object, ...]:
    stimulus = trial.stimulus
    terms = len(stimulus.calculation.terms)
    return stimulus.level, stimulus.origin, stimulus.condition, stimulus.length, terms


def _merit(row: _Defence) -> tuple[float, float]:
    tally = row.sentences.tally
    return -tally.crtc / (tally.n or 1), tally.rts / (tally.n or 1)


def _entries(model: str, row: _Defence) -> list[Entry]:
    cost = summaries.mean_cost(row.sentences)
    price = summaries.amount_entry(cost, lambda each: dollars(1000 * each).removeprefix("$"))
    return [
        Entry(row.name),
        *summaries.share_entries(row.shares, f"{model} · {row.name}"),
        summaries.tokens_entry(row.sentences),
        Entry("unknown") if row.sentences.answered and not cost else price,
    ]
