"""The three ways to write a preset: TOML, a sheet, or a plain list of sentences."""

import io
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Operation
from semdec_tui.experiment.preset import Preset
from semdec_tui.experiment.stimulus import CUSTOM, Condition, Stimulus
from semdec_tui.experiment.tokens import tokenize
from semdec_tui.experiment.wording import Wording
from semdec_tui.store.presets.entries import (
    STIMULUS_KEYS,
    is_paired,
    paired_from,
    refuse_twin,
    stimulus_from,
    wording_from,
)
from semdec_tui.store.sessions.records import FORMAT
from semdec_tui.store.typed.fields import Fields, check_keys, meant, parse_toml, text_of
from semdec_tui.store.typed.file import Mistakes
from semdec_tui.store.typed.sheet import Sheet, column_name
from semdec_tui.store.typed.stimulus import SET_BY_A_RUN, read_tags
from semdec_tui.store.validate import validated
from semdec_tui.text import composed, one_line

MAX_STIMULI = 10_000

PlacedEntry = tuple[str, Fields]
Cells = dict[str, str]

_FOR_EVERY_ENTRY = ("operation", "terms")
_PRESET_KEYS = ("name", "description", "stimulus", "wording", "fillers", *_FOR_EVERY_ENTRY)
_SHEET_SUFFIXES = (".csv", ".tsv")
_HEADING = re.compile(r"#+(?:\s|$)|sentences?:?$", re.IGNORECASE)
_TABBED_FIELD = re.compile(
    r"^(?:[123]|4[ab])\t|\t(?:[123]|4[ab]|\d+(?:[-+×*x]\d+)+=?)(?:\t|$)", re.IGNORECASE
)
# As a spreadsheet quotes a cell. A lone quote inside shows that the outer ones are the sentence's.
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*+)"')
_LIST_MARKER = re.compile(r"(?:\d+[.)]|[-*•])\s+")


@dataclass
class _Pool:
    fillers: tuple[str, ...] = ()


def parse_preset(text: str, path: Path) -> Preset:
    """It may have no stimuli, as a file does before the first is saved to it."""
    with Mistakes(path) as mistakes:
        if path.suffix.lower() == ".toml" or _headers(text, "stimulus"):
            return _from_toml(text, path, mistakes)
        sheet = Sheet.find(text, STIMULUS_KEYS)
        if sheet and (path.suffix.lower() in _SHEET_SUFFIXES or _plainly_a_header(sheet)):
            entries = _sheet_entries(sheet, path, mistakes)
        else:
            _refuse_unnamed_columns(text, path)
            entries = _list_entries(text, mistakes)
        return Preset(path.stem, _stimuli(entries, path, mistakes))


def _stimuli(
    entries: Iterable[PlacedEntry], path: Path, mistakes: Mistakes, pool: tuple[str, ...] = ()
) -> tuple[Stimulus, ...]:
    entries = list(islice(entries, MAX_STIMULI + 1))
    if len(entries) > MAX_STIMULI:
        raise SemdecError(f"{path} is over the limit of {MAX_STIMULI:,} stimuli for a preset")
    stimuli: list[Stimulus] = []
    pairs = []
    for place, entry in entries:
        sentence = entry.get("sentence")
        quoted = f" “{one_line(sentence[:200], 40)}”" if sentence and type(sentence) is str else ""
        with mistakes.at(place + quoted):
            if is_paired(entry):
                pairs.append((place + quoted, entry))
            else:
                stimuli.append(stimulus_from(entry, pool))
    # A copy would give its sentence twice the weight.
    stimuli = list(dict.fromkeys(stimuli))
    origins = {
        tokenize(text): each for each in stimuli for text in (each.sentence, each.typed) if pairs
    }
    for place, entry in pairs:
        with mistakes.at(place):
            stimuli.append(paired_from(entry, origins))
    return tuple(dict.fromkeys(stimuli))


def _from_toml(text: str, path: Path, mistakes: Mistakes) -> Preset:
    document = parse_toml(text, path)
    if document.get("format") == FORMAT:
        raise SemdecError(f"{path} is a session, not a preset: `semdec-tui replay` opens it")
    name = description = ""
    pool: tuple[str, ...] = ()
    with mistakes.at("the top level"):
        check_keys(document, _PRESET_KEYS, "; each sentence goes under its own [[stimulus]]")
        name, description = text_of(document, "name"), text_of(document, "description")
        pool = tuple(dict.fromkeys(validated(document, _Pool).fillers))
    usual = {key: document[key] for key in _FOR_EVERY_ENTRY if key in document}
    entries = (
        (place, entry if "calculation" in entry else usual | dict(entry))
        for place, entry in _toml_entries(document, "stimulus", text, mistakes)
    )
    stimuli = _stimuli(entries, path, mistakes, pool)
    wordings = wordings_in(document, text, mistakes)
    return Preset(name.strip() or path.stem, stimuli, tuple(wordings), description.strip())


def wordings_in(document: Fields, text: str, mistakes: Mistakes) -> list[Wording]:
    wordings: list[Wording] = []
    for place, entry in _toml_entries(document, "wording", text, mistakes):
        with mistakes.at(place):
            wording = wording_from(entry)
            refuse_twin(wording, wordings)
            wordings.append(wording)
    return wordings


def _toml_entries(
    document: Fields, kind: str, text: str, mistakes: Mistakes
) -> Iterator[PlacedEntry]:
    found = document.get(kind, [])
    entries = found if isinstance(found, list) else [found]
    lines = _headers(text, kind)
    for index, entry in enumerate(entries):
        line = f" (line {lines[index]})" if len(lines) == len(entries) else ""
        place = f"{kind} {index + 1}{line}"
        if isinstance(entry, dict):
            yield place, entry
        else:
            mistakes.add(place, f"write each one as keys under its own [[{kind}]] line")


def _headers(text: str, kind: str) -> list[int]:
    """The numbers of the `[[kind]]` lines, which tomllib does not keep."""
    header = re.compile(rf"\s*\[\[\s*{kind}\s*\]\]")
    return [number for number, line in enumerate(text.split("\n"), 1) if header.match(line)]


def _plainly_a_header(sheet: Sheet) -> bool:
    """In a list, "chair, table, lamp" is a sentence."""
    named = set(sheet.columns).intersection(STIMULUS_KEYS)
    return "sentence" in named and (len(named) > 1 or sheet.delimiter == "\t")


def preset_from_rows(rows: Sequence[Fields]) -> Preset:
    """From dicts whose keys are a sheet's columns, such as the records of a DataFrame."""
    placed = [(f"row {number}", _as_cells(row)) for number, row in enumerate(rows, 1)]
    columns = list(dict.fromkeys(name for _, cells in placed for name in cells))
    name = Path("stimuli")
    with Mistakes(name) as mistakes:
        entries = _row_entries(placed, mistakes) if _has_sentences(columns, name, mistakes) else []
        return Preset(CUSTOM, _stimuli(entries, name, mistakes))


def _as_cells(row: Fields) -> Cells:
    """As a sheet would hold them: a list or a dict as JSON, and a missing value as nothing."""
    cells = {}
    for key, value in row.items():
        if value is None or (isinstance(value, float) and math.isnan(value)):
            text = ""
        elif isinstance(value, float):
            text = str(value).removesuffix(".0")
        elif isinstance(value, Mapping):
            text = json.dumps(dict(value), default=str)
        elif isinstance(value, Iterable) and not isinstance(value, str):
            text = json.dumps(list(value), default=str)
        else:
            text = composed(str(value))
        cells[column_name(str(key), STIMULUS_KEYS)] = text
    return cells


def _sheet_entries(sheet: Sheet, path: Path, mistakes: Mistakes) -> Iterable[PlacedEntry]:
    if not _has_sentences(sheet.columns, path, mistakes, f" in row {sheet.header_row}"):
        return []
    rows = [(f"line {row.line}", row.cells) for row in sheet.rows(mistakes)]
    return _row_entries(rows, mistakes)


def _has_sentences(columns: list[str], path: Path, mistakes: Mistakes, where: str = "") -> bool:
    """A sheet may carry tags in columns of its own, so few names are mistakes."""
    absent = [key for key in STIMULUS_KEYS[:6] if key not in columns]
    slips = {name: meant(name, absent) for name in columns if name not in STIMULUS_KEYS}
    for name, guess in slips.items():
        if flag := SET_BY_A_RUN.get(column_name(name, SET_BY_A_RUN)):
            cause = (
                f"the column “{one_line(name, 40)}” would not be used, because {flag} sets that "
                "for a whole run: remove it, or rename it to keep it as a tag"
            )
            mistakes.add("the header", cause)
        elif guess:
            cause = f"unknown column “{one_line(name, 40)}” (did you mean “{guess}”?)"
            mistakes.add("the header", cause)
    if "sentence" in slips.values():
        return False
    if "sentence" in absent and "table" in absent:
        raise SemdecError(f"{path} has no column named “sentence”{where}")
    return True


def _row_entries(rows: list[tuple[str, Cells]], mistakes: Mistakes) -> Iterator[PlacedEntry]:
    keys = _keys_among([cells for _, cells in rows])
    for place, cells in rows:
        known = {name: cell for name, cell in cells.items() if name in keys}
        tags = {name: cell for name, cell in cells.items() if name not in known}
        if tags.get("tags", "").startswith("{"):
            with mistakes.at(place):
                tags |= read_tags({"tags": tags.pop("tags")})
        yield place, known | {"tags": tags}


def _keys_among(rows: list[Cells]) -> set[str]:
    """A column with one of our names and none of its values, such as a country, is a tag."""
    cells = {key: {row.get(key, "").strip() for row in rows} - {""} for key in STIMULUS_KEYS}
    controls = cells["origin"] and any(meant(each, list(Condition)) for each in cells["condition"])
    paired = controls or {*map(tokenize, cells["origin"])} & {*map(tokenize, cells["sentence"])}
    ours = {"origin": paired, "condition": controls}
    ours["operation"] = any(meant(each, list(Operation)) for each in cells["operation"])
    ours["terms"] = any(re.fullmatch(r"\d+([.,]0+)?", each) for each in cells["terms"])
    return {key for key in STIMULUS_KEYS if ours.get(key, True)}


def _refuse_unnamed_columns(text: str, path: Path) -> None:
    """Read as a list, a row's other cells would become tokens of its sentence."""
    unquoted = re.sub(r'"[^"]*"', "", text)
    if path.suffix.lower() in _SHEET_SUFFIXES and re.search(r"[,;\t]", unquoted):
        raise SemdecError(
            f"{path} has several columns and none named “sentence”: add a header row, "
            "or save a plain list as .txt"
        )


def _list_entries(text: str, mistakes: Mistakes) -> Iterator[PlacedEntry]:
    lines = {
        f"line {number}": line
        for number, line in enumerate(map(str.strip, io.StringIO(text, newline=None)), 1)
        if line.strip("\ufeff") and not _HEADING.match(line)
    }
    all_marked = all(map(_LIST_MARKER.match, lines.values()))
    for place, line in lines.items():
        if _TABBED_FIELD.search(line):
            mistakes.add(place, "it has columns: add a header row that names them")
            continue
        if marker := _LIST_MARKER.match(line):
            if not all_marked:
                mistakes.add(
                    place,
                    f"“{marker[0].strip()}” may be a list marker or a token: mark every line "
                    'or none, or put this sentence in "quotes"',
                )
                continue
            line = line[marker.end() :]
        if quoted := _QUOTED_CELL.fullmatch(line):
            line = quoted[1].replace('""', '"')
        yield place, {"sentence": line}
