"""The user's own wordings: saved under a name, apart from any preset, or kept in a file."""

import contextlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import tomli_w

from semdec_tui import paths
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.wording import WORDINGS, Wording
from semdec_tui.store.presets.entries import refuse_twin, wording_from
from semdec_tui.store.presets.files import require_safe_name
from semdec_tui.store.presets.formats import wordings_in
from semdec_tui.store.typed.fields import parse_toml
from semdec_tui.store.typed.file import Mistakes, read_text
from semdec_tui.store.whole_file import write_whole
from semdec_tui.text import composed, one_line, repair

_MAX_MEGABYTES = 10


def saved_wordings() -> dict[str, Wording]:
    """By name. A file that does not open is left out, and says why when it is asked for."""
    found: dict[str, Wording] = {}
    for path in _saved_files().values():
        with contextlib.suppress(SemdecError):
            found |= {wording.name: wording for wording in read_wordings(path)}
    return found


def save_wording(wording: Wording, *, replace: bool = False) -> Wording:
    """Gives the wording as it will be read back, with no white space at the ends of its texts."""
    name = wording.name.strip()
    require_safe_name(name, "a wording")
    if name.casefold() in WORDINGS:
        raise SemdecError(f"“{name}” is the name of a built-in wording: choose another")
    path = _saved_files().get(name.casefold())
    if path and not replace:
        raise SemdecError(f"there is a wording “{path.stem}” already: choose another name")
    entry: dict[str, Any] = {
        "name": name,
        "system": wording.system,
        "template": wording.template,
        "row": wording.row,
        "digits": wording.digits,
        "fillers": wording.fillers,
        "example": [{"question": asked, "answer": said} for asked, said in wording.examples],
    }
    text = tomli_w.dumps({key: v for key, v in entry.items() if v}, multiline_strings=True)
    path = path or paths.user_wordings_dir() / f"{name}.toml"
    [saved] = _parse(composed(repair(text)), path)
    write_whole(path, repair(text).encode())
    return saved


def read_wordings(path: Path) -> list[Wording]:
    return _parse(composed(read_text(path, "a wording", _MAX_MEGABYTES)), path)


def find_wordings(
    wanted: Iterable[str | Wording], known: Mapping[str, Wording] = WORDINGS
) -> tuple[Wording, ...]:
    """Each is the name of a known wording, or else of a saved one, or else a file."""
    found: list[Wording] = []
    for each in wanted:
        for wording in [each] if isinstance(each, Wording) else _named(each, known):
            if wording not in found:
                try:
                    refuse_twin(wording, found)
                except SemdecError as error:
                    raise SemdecError(f"the wording “{wording.name}”: {error}") from None
                found.append(wording)
    return tuple(found)


def _named(name: str, known: Mapping[str, Wording]) -> list[Wording]:
    if name in known:
        return [known[name]]
    if path := _saved_files().get(name.casefold()):
        return read_wordings(path)
    saved = saved_wordings()
    if name in saved:
        return [saved[name]]
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises on "~nobody")
    if name and os.path.lexists(path):
        return read_wordings(path)
    raise SemdecError(
        f"unknown wording “{one_line(name, 200)}”: choose from {', '.join([*known, *saved])}, "
        "or name a file"
    )


def _parse(text: str, path: Path) -> list[Wording]:
    """One wording's keys at the top, or [[wording]] entries, as in a preset."""
    document = parse_toml(text, path)
    with Mistakes(path) as mistakes:
        if "wording" in document:
            if loose := document.keys() & {"template", "system", "row", "digits", "example"}:
                mistakes.add("the top level", f"“{min(loose)}” belongs under a [[wording]] line")
            wordings = wordings_in(document, text, mistakes)
        else:
            wordings = []
            with mistakes.at("the top level"):
                wordings.append(wording_from({"name": path.stem} | document))
    if not wordings:
        raise SemdecError(f"{path} has no wording in it")
    return wordings


def _saved_files() -> dict[str, Path]:
    """By name without case, as on Windows and macOS."""
    files = sorted(paths.user_wordings_dir().glob("[!.]*.toml"))
    return {path.stem.casefold(): path for path in files}
