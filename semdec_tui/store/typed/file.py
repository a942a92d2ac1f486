"""A file that a person wrote: its text, and everything that is wrong with it."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from semdec_tui.errors import SemdecError
from semdec_tui.text import count, one_line


def read_text(path: Path, what: str, megabytes: int) -> str:
    limit = megabytes * 1000**2
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise SemdecError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > limit:
        raise SemdecError(f"{path} is over the limit of {megabytes} MB for {what}")
    advice = "save it as UTF-8 (in a spreadsheet, as “CSV UTF-8”)"
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SemdecError(f"{path}, line {line}: this is not UTF-8 text: {advice}") from error
    if "\0" in text[:8]:
        raise SemdecError(f"{path} is not UTF-8 text: {advice}")
    return text


class Mistakes:
    """Collects a file's mistakes, so that one pass names them all. Leaving the block raises."""

    def __init__(self, path: Path, most: int | None = None) -> None:
        self._path = path
        self._most = most
        self._found: list[str] = []

    def add(self, place: str, cause: str) -> None:
        if len(self._found) == self._most:
            raise SemdecError(self._listing(f"over {self._most} mistakes, and these come first"))
        self._found.append(one_line(f"{place}: {cause}"))

    @contextlib.contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Note a mistake in the block, and go on after it."""
        try:
            yield
        except SemdecError as error:
            self.add(place, str(error))

    def __enter__(self) -> "Mistakes":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None and len(self._found) == 1:
            raise SemdecError(f"{self._path}, {self._found[0]}")
        if kind is None and self._found:
            raise SemdecError(self._listing(count(len(self._found), "mistake")))

    def _listing(self, summary: str) -> str:
        return "\n  ".join([f"{self._path} has {summary}:", *self._found])
