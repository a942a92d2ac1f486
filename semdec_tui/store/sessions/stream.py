"""A session's trials one at a time, for a file that is too large to hold in memory."""

import re
from collections import defaultdict
from collections.abc import Iterator, KeysView
from pathlib import Path
from typing import BinaryIO

from semdec_tui.experiment.session import Session
from semdec_tui.experiment.trial import Trial
from semdec_tui.store.sessions.decode import (
    ABOUT_A_TRIAL,
    Decoder,
    opened,
    parse_header,
    parse_records,
    torn_notice,
)
from semdec_tui.store.sessions.records import StoredRecord, is_marker

# A record about one trial, as we write it. This spares it a first parse.
_LONE_RECORD = re.compile(
    rb"\s*\[\[(?:trial\]\]\s+id|(?:%s)\]\]\s+trial) = \"([\w-]+)\""
    % "|".join(ABOUT_A_TRIAL).encode()
)


class SessionStream:
    """`session` has all but the plans and the trials. Each trial is in it while it is in hand."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._decoder = Decoder(path)
        self._places: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)  # by trial id
        self._latest: list[tuple[int, int]] = []
        with opened(path) as file:
            self._index(file)

    @property
    def session(self) -> Session:
        return self._decoder.session

    @property
    def ids(self) -> KeysView[str]:
        return self._places.keys()

    def __iter__(self) -> Iterator[Trial]:
        with opened(self.path) as file:
            for trial_id in self._places:
                for document in self._documents_for(trial_id, file):
                    self._decoder.read(document)
                yield self.session.trial(trial_id)
                self.session.clear_trials()

    def _documents_for(self, trial_id: str, file: BinaryIO) -> list[StoredRecord]:
        """Its records, after those of any trials that it follows."""
        documents: list[StoredRecord] = []
        seen = set()
        while trial_id in self._places and trial_id not in seen:
            seen.add(trial_id)
            own = []
            for start, size in self._places[trial_id]:
                file.seek(start)
                own.append(_about(trial_id, parse_records(file.read(size), self.path)))
            documents = own + documents
            trial_id = _followed(own[0])
        return documents

    def _index(self, file: BinaryIO) -> None:
        start, lines = 0, []
        for line in file:
            lines.append(line)
            if is_marker(line):
                self._note(record := b"".join(lines), start)
                start, lines = start + len(record), []
        if not start:
            parse_header(b"".join(lines), self.path)
        self.session.notices += torn_notice(b"".join(lines), self.path)

    def _note(self, record: bytes, start: int) -> None:
        if record.lstrip().startswith(b"[trial.") and self._latest:
            before, size = self._latest.pop()
            self._latest.append((before, size + len(record)))
            return
        if start and (lone := _LONE_RECORD.match(record)) and record.count(b"\n[[") < 2:
            ids = [lone[1].decode()]
        else:
            document = (parse_records if start else parse_header)(record, self.path)
            if not start:
                self._decoder.read_header(document)
            self._decoder.read({k: document.get(k, []) for k in ("model", "stimulus", "title")})
            ids = [_trial_id(kind, each) for kind, each in _trial_records(document)]
        for trial_id in dict.fromkeys(ids):
            self._latest = self._places[trial_id]
            self._latest.append((start, len(record)))


def _trial_records(document: StoredRecord) -> Iterator[tuple[str, object]]:
    for kind in ("trial", *ABOUT_A_TRIAL):
        records = document.get(kind, [])
        yield from ((kind, each) for each in (records if isinstance(records, list) else [records]))


def _trial_id(kind: str, record: object) -> str:
    return str(record.get("id" if kind == "trial" else "trial")) if isinstance(record, dict) else ""


def _followed(document: StoredRecord) -> str:
    match document:
        case {"trial": [{"follows": str(follows)}, *_]}:
            return follows
    return ""


def _about(trial_id: str, document: StoredRecord) -> StoredRecord:
    own: StoredRecord = {}
    for kind, record in _trial_records(document):
        if _trial_id(kind, record) == trial_id:
            own.setdefault(kind, []).append(record)
    return own
