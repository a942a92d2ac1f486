"""What each session file holds, cached so that a folder of hundreds lists at once."""

import contextlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from semdec_tui import paths
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.digest import digest
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.trial import Trial
from semdec_tui.stats.tally import Tally
from semdec_tui.store.sessions.decode import read_session
from semdec_tui.version import __version__


@dataclass(frozen=True)
class Summary:
    path: Path
    title: str = ""  # the session's own, or else its first sentence
    kind: str = ""
    created: float = 0.0
    models: list[str] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)
    gaps: int = 0
    answered: list[str] = field(default_factory=list)  # `messages_id` of each prompt with a verdict
    sentences: list[str] = field(default_factory=list)
    usage: dict[str, dict[str, float]] = field(default_factory=dict)  # sums, by the model's key
    damage: str = ""  # why the file does not open


def session_paths(folder: Path) -> list[Path]:
    """Shipped recordings, then the folder's files with the latest name first."""
    return paths.shipped_recordings() + saved_paths(folder)


def saved_paths(folder: Path) -> list[Path]:
    shipped, saved = paths.shipped_recordings(), []
    with contextlib.suppress(OSError):  # saving there will say what is wrong with it
        saved = sorted(folder.glob("*.toml"), reverse=True)
    return [path for path in saved if path.resolve() not in shipped]


def summaries(files: Iterable[Path]) -> Iterator[Summary]:
    """Cached ones come first, so that a large new file holds nothing up."""
    unread = []
    for path in files:
        try:
            entry = json.loads(_cache_file(path).read_bytes())
            if entry.pop("stamp") == _stamp(path):
                yield Summary(**entry | {"path": path, "tally": Tally(**entry["tally"])})
                continue
        except (OSError, ValueError, KeyError, TypeError):
            pass
        unread.append(path)
    yield from map(_read, unread)


def _read(path: Path) -> Summary:
    try:
        stamp = _stamp(path)
        summary = _summarise(path, read_session(path))
    except (SemdecError, OSError) as error:
        return Summary(path, damage=str(error))
    with contextlib.suppress(OSError):  # the cache only saves time
        _cache_file(path).parent.mkdir(parents=True, exist_ok=True)
        _cache_file(path).write_text(json.dumps(asdict(summary) | {"stamp": stamp}, default=str))
    return summary


def _summarise(path: Path, session: Session) -> Summary:
    trials = session.trials
    stimuli = [t.stimulus for t in trials] + [p.stimulus for p in session.probes.values()]
    sentences = list(dict.fromkeys(stimulus.origin for stimulus in stimuli))
    more = f" (+{len(sentences) - 1})" if len(sentences) > 1 else ""
    return Summary(
        path,
        title=session.title or "".join(sentences[:1]) + more,
        kind=session.kind,
        created=session.created.timestamp(),
        models=list(dict.fromkeys(model.name for model in session.models.values())),
        tally=Tally.of(trial for trial in trials if not trial.slot.search),
        gaps=len(session.gaps()),
        answered=sorted({trial.slot.prompt.messages_id for trial in trials if trial.verdict}),
        sentences=sentences,
        usage=usage_of(trials),
    )


def usage_of(trials: Iterable[Trial]) -> dict[str, dict[str, float]]:
    sums: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for trial in trials:
        if trial.answered:
            known = {"billed": "cost" in trial.usage, "counted": "completion_tokens" in trial.usage}
            sums[trial.model.key].update({**trial.usage, **known})
    return {key: dict(own) for key, own in sums.items()}


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{__version__} {status.st_mtime_ns} {status.st_size}"


def _cache_file(path: Path) -> Path:
    return paths.cache_dir() / "summaries" / f"{digest(path.resolve())}.json"
