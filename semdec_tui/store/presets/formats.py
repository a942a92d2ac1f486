"""The three ways to write a preset: TOML, a sheet, or a plain list of sentences."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.fit import fit
from semdec_tui.experiment.preset import Preset
from semdec_tui.experiment.prompt import PAPER, WORDINGS, Wording
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.table import GLYPHS, Table
from semdec_tui.store.sessions.records import FORMAT
from semdec_tui.store.typed import stimulus as fields
from semdec_tui.store.typed.fields import Fields, check_keys, meant, parse_toml, text_of
from semdec_tui.store.typed.file import Mistakes
from semdec_tui.store.typed.sheet import Sheet
from semdec_tui.text import one_line

MAX_STIMULI = 10_000

Placed = tuple[str, Fields]

_PRESET_KEYS = ("name", "description", "stimulus", "wording")
_STIMULUS_KEYS = ("sentence", "level", "calculation", "lures", "fillers", "table")
_WORDING_KEYS = ("name", "template", "system", "example")
_SHEET_SUFFIXES = (".csv", ".tsv")
_HEADING = re.compile(r"#+(?:\s|$)|sentences?:?$", re.IGNORECASE)
_TABBED_FIELD = re.compile(
    r"^(?:[123]|4[ab])\t|\t(?:[123]|4[ab]|\d+\+\d+=?)(?:\t|$)", re.IGNORECASE
)
_LIST_MARKER = re.compile(r"(?:\d+[.)]|[-*•])\s+")


def parse_preset(text: str, path: Path) -> Preset:
    """It may have no stimuli, as a file does before the first is saved to it."""
    with Mistakes(path) as mistakes:
        if path.suffix.lower() == ".toml" or _headers(text, "stimulus"):
            return _from_toml(text, path, mistakes)
        sheet = Sheet.find(text, _STIMULUS_KEYS)
        if sheet and (path.suffix.lower() in _SHEET_SUFFIXES or _plainly_a_header(sheet)):
            entries = _sheet_entries(sheet, path, mistakes)
        else:
            _refuse_unnamed_columns(text, path)
            entries = _list_entries(text, mistakes)
        return Preset(path.stem, _stimuli(entries, path, mistakes))


def stimulus_from(entry: Fields) -> Stimulus:
    check_keys(entry, (*_STIMULUS_KEYS, "tags"), "; your own go in tags = { … }")
    stimulus, typed = _fitted(entry), fields.read_sentence(entry)
    typed = "" if typed == stimulus.sentence else typed
    return replace(stimulus, tags=fields.read_tags(entry), typed=typed)


def _fitted(entry: Fields) -> Stimulus:
    sentence, calculation = fields.read_sentence(entry), fields.read_calculation(entry)
    level, lures = fields.read_level(entry), fields.read_lures(entry)
    fillers, symbols = fields.read_symbols(entry, "fillers"), fields.read_symbols(entry, "table")
    if not symbols:
        if not sentence:
            raise SemdecError("it has no sentence")
        return fit(sentence, calculation, level=level, lures=lures, fillers=fillers)
    if fillers or not calculation:
        raise SemdecError("a table goes with a calculation, and holds its own fillers")
    if missing := [glyph for glyph in GLYPHS if glyph not in symbols]:
        raise SemdecError(f"the table has no symbol for {', '.join(missing)}")
    table = fields.checked(Table(tuple(symbols.items())))
    if sentence:
        fields.check_spelling(sentence, calculation, table)
    return Stimulus(level, calculation, table, lures)


def _stimuli(entries: Iterable[Placed], path: Path, mistakes: Mistakes) -> tuple[Stimulus, ...]:
    entries = list(islice(entries, MAX_STIMULI + 1))
    if len(entries) > MAX_STIMULI:
        raise SemdecError(f"{path} is over the limit of {MAX_STIMULI:,} stimuli for a preset")
    stimuli = []
    for place, entry in entries:
        sentence = entry.get("sentence")
        quoted = f" “{one_line(sentence[:200], 40)}”" if sentence and type(sentence) is str else ""
        with mistakes.at(place + quoted):
            stimuli.append(stimulus_from(entry))
    # A copy would give its sentence twice the weight.
    return tuple(dict.fromkeys(stimuli))


def _from_toml(text: str, path: Path, mistakes: Mistakes) -> Preset:
    document = parse_toml(text, path)
    if document.get("format") == FORMAT:
        raise SemdecError(f"{path} is a session, not a preset: `semdec-tui replay` opens it")
    name = description = ""
    with mistakes.at("the top level"):
        check_keys(document, _PRESET_KEYS, "; each sentence goes under its own [[stimulus]]")
        name, description = text_of(document, "name"), text_of(document, "description")
    stimuli = _stimuli(_toml_entries(document, "stimulus", text, mistakes), path, mistakes)
    wordings: list[Wording] = []
    for place, entry in _toml_entries(document, "wording", text, mistakes):
        with mistakes.at(place):
            wordings.append(_wording(entry, wordings))
    return Preset(name.strip() or path.stem, stimuli, tuple(wordings), description.strip())


def _toml_entries(document: Fields, kind: str, text: str, mistakes: Mistakes) -> Iterator[Placed]:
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


def _wording(entry: Fields, earlier: list[Wording]) -> Wording:
    check_keys(entry, _WORDING_KEYS)
    name = text_of(entry, "name").strip()
    if not name:
        raise SemdecError("it has no name")
    if len(entry) == 1 and name in WORDINGS:
        wording = WORDINGS[name]
    elif len(entry) == 1:
        raise SemdecError(
            f"it needs a template, a system message or an example, or to name one of "
            f"{', '.join(WORDINGS)}"
        )
    elif name in (*WORDINGS, "imported"):
        raise SemdecError(f"“{name}” is the name of a built-in wording: choose another")
    else:
        # The line break before a closing """ is layout, not prompt.
        template = text_of(entry, "template").strip() if "template" in entry else PAPER.template
        example = _example(entry["example"]) if "example" in entry else None
        wording = Wording(name, template, text_of(entry, "system").strip(), example)
    for other in earlier:
        if other.name == name or other.id == wording.id:
            raise SemdecError(f"it has the name or the text of the wording “{other.name}”")
    return wording


def _example(example: Any) -> tuple[str, str]:
    if isinstance(example, dict):
        check_keys(example, ("question", "answer"))
        example = [example.get("question"), example.get("answer")]
    match example:
        case [str(question), str(answer)] if question.strip() and answer.strip():
            return question.strip(), answer.strip()
    raise SemdecError('write the example as { question = "…", answer = "…" }')


def _plainly_a_header(sheet: Sheet) -> bool:
    """In a list, "chair, table, lamp" is a sentence."""
    named = set(sheet.columns).intersection(_STIMULUS_KEYS)
    return "sentence" in named and (len(named) > 1 or sheet.delimiter == "\t")


def _sheet_entries(sheet: Sheet, path: Path, mistakes: Mistakes) -> Iterator[Placed]:
    # A sheet may carry tags in columns of its own, so only a near miss is a mistake.
    absent = [key for key in _STIMULUS_KEYS if key not in sheet.columns]
    slips = {name: meant(name, absent) for name in sheet.columns if name not in _STIMULUS_KEYS}
    for name, guess in slips.items():
        if guess:
            cause = f"unknown column “{one_line(name, 40)}” (did you mean “{guess}”?)"
            mistakes.add("the header", cause)
    if "sentence" in slips.values():
        return
    if "sentence" in absent and "table" in absent:
        raise SemdecError(f"{path} has no column named “sentence” in row {sheet.header_row}")
    for row in sheet.rows(mistakes):
        known = {name: cell for name, cell in row.cells.items() if name in _STIMULUS_KEYS}
        tags = {name: cell for name, cell in row.cells.items() if name not in known}
        yield f"line {row.line}", known | {"tags": tags}


def _refuse_unnamed_columns(text: str, path: Path) -> None:
    """Read as a list, a row's other cells would become tokens of its sentence."""
    unquoted = re.sub(r'"[^"]*"', "", text)
    if path.suffix.lower() in _SHEET_SUFFIXES and re.search(r"[,;\t]", unquoted):
        raise SemdecError(
            f"{path} has several columns and none named “sentence”: add a header row, "
            "or save a plain list as .txt"
        )


def _list_entries(text: str, mistakes: Mistakes) -> Iterator[Placed]:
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
        # As a spreadsheet quotes a cell. No addition fits a sentence whose last token repeats.
        if len(line) > 1 and line[0] == line[-1] == '"':
            line = line[1:-1].replace('""', '"')
        yield place, {"sentence": line}
