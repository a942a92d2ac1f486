"""`semdec-tui regrade`: today's grader on a saved session."""

from argparse import Namespace

from semdec_tui.cli.output import say, write
from semdec_tui.errors import SemdecError
from semdec_tui.paths import locate
from semdec_tui.runs.regrade import Change, apply, changes
from semdec_tui.store.sessions.copies import is_shipped
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.text import count, one_line


def main(args: Namespace) -> int:
    path = locate(args.session)
    with SessionFile.open(path) as file:
        if not args.dry_run and is_shipped(path):
            raise SemdecError(
                f"{path} is a shipped recording and stays as it is: regrade a copy, "
                "or pass --dry-run"
            )
        for notice in file.session.notices:
            say(notice)
        found = changes(file.session.trials)
        if not args.dry_run:
            apply(file, found)
    moved = [change for change in found if change.verdict_changed]
    for change in moved:
        write(_line(change) + "\n")
    graded = sum(trial.verdict is not None for trial in file.session.trials)
    say(
        f"{len(moved):,} of {count(graded, 'verdict')} changed, and {len(found) - len(moved):,} "
        "more only in evidence, certainty or grader version."
    )
    say(f"Saved to {file.path}" if found and not args.dry_run else "Nothing was saved.")
    if not args.dry_run and (ungraded := sum(trial.ungraded for trial in file.session.trials)):
        say(f"The grader failed on {count(ungraded, 'answer')}, which have no verdict.")
        return 1
    return 0


def _line(change: Change) -> str:
    trial, new = change.trial, change.grade
    kept = f" (a person's {trial.label.verdict} still counts)" if trial.label else ""
    cells = (
        trial.id,
        trial.model.name,
        trial.stimulus.sentence,
        f"{trial.grade and trial.grade.verdict} → {new.verdict}{kept}",
        new.reason,
    )
    return "\t".join(map(one_line, cells))
