"""What each follow-up did. None of it is in any other count."""

from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports import entries, summaries
from semdec_tui.reports.report import Block, Entry, Panel, Record, ReportTable
from semdec_tui.stats.cells import Group
from semdec_tui.stats.follow_ups import FollowedUp, Shift
from semdec_tui.stats.results import Results
from semdec_tui.text import count, one_line

_NOTE = (
    "Mended is a first reply that was not Right and now is, and spoilt is one that was Right and "
    "no longer is. All levels and conditions are counted together, and the intervals allow for the "
    "trials with no sure verdict. Every other count and finding is of first replies alone."
)


def blocks(results: Results) -> list[Block]:
    if not (every := results.followed_up):
        return []
    by_series = {
        s.name: own for s in results.series if (own := [e for e in every if e.series is s])
    }
    changes = [Panel(name, [*map(_changes, own)]) for name, own in by_series.items()]
    verdicts = [Panel(_title(each), _by_verdicts(each)) for each in every]
    notes = [_NOTE]
    if later := sum(len(trial.exchange) > 2 for trial in results.follow_ups):
        notes.append(f"Not counted here: {count(later, 'follow-up')} later in a conversation.")
    columns = ["follow-up", "asked", "mended", "Fooled, now Right", "spoilt"]
    after = ["first reply", *(f"then {verdict.plain}" for verdict in Verdict), "no verdict"]
    return [
        ReportTable("What the follow-ups did", columns, changes, notes),
        ReportTable("Verdicts before and after a follow-up", after, verdicts, extra=True),
    ]


def data(results: Results) -> Record:
    pairs, changes = [], []
    for each in results.followed_up:
        names: Record = {"model": each.series.name, "follow_up": each.text}
        pairs += [
            names | {"before": before, "after": after, "n": len(group.trials)}
            for (before, after), group in each.by_verdicts.items()
        ]
        record = names | {"n": len(each.replies.trials)}
        changes.append(record | _record("mended", each.mended) | _record("spoilt", each.spoilt))
    return {"follow_ups": pairs, "follow_up_changes": changes}


def _title(followed: FollowedUp) -> str:
    return f"{followed.series.name} · “{one_line(followed.text, 60)}”"


def _changes(followed: FollowedUp) -> list[Entry]:
    title = _title(followed)
    changes = {
        "mended": followed.mended,
        "Fooled, now Right": followed.mended_fooled,
        "spoilt": followed.spoilt,
    }
    shares = (
        summaries.share_entry(changed, len(out_of.trials), estimate, f"{title} · {name}")
        for name, (changed, out_of, estimate) in changes.items()
    )
    return [Entry(one_line(followed.text, 100)), entries.amount(followed.replies, title), *shares]


def _by_verdicts(followed: FollowedUp) -> list[list[Entry]]:
    groups, rows = followed.by_verdicts, []
    for before in dict.fromkeys(before for before, _ in groups):
        amounts = (
            entries.amount(
                groups.get((before, after), Group()),
                f"{_title(followed)} · {_name(before)} → {_name(after)}",
            )
            for after in (*Verdict, None)
        )
        rows.append([Entry(_name(before)), *amounts])
    return rows


def _name(verdict: Verdict | None) -> str:
    return verdict.plain if verdict else "no verdict"


def _record(name: str, change: Shift) -> Record:
    counts = {f"{name}_k": len(change.changed.trials), f"{name}_n": len(change.out_of.trials)}
    return counts | entries.bounds(name, change.estimate, "share")
