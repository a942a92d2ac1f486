"""The rows of the picker, under their headings. What can run now comes first."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.model import ModelSpec
from semdec_tui.providers import keys
from semdec_tui.providers.catalog import PAPER_LINEUP, PAPER_LINEUP_NOTICE, PROVIDERS, SPELLINGS
from semdec_tui.providers.embedded import CATALOG
from semdec_tui.providers.prices import priced
from semdec_tui.runs import lineup
from semdec_tui.runs.offers import Offers, provider_problem, server_route
from semdec_tui.state.model_choice import ModelChoice
from semdec_tui.text import count, dollars

AS_TYPED = "As typed"
_PROMPT_TOKENS, _ANSWER_TOKENS = 250, 1000
_NEWEST = 5  # of a server's models are listed until the user asks for more


class RowKind(Enum):
    MODEL = auto()  # enter ticks it
    SERVER = auto()  # enter asks for its models
    MORE = auto()  # enter makes its name the filter


class PickerRow(NamedTuple):
    kind: RowKind
    name: str
    note: str = ""

    @property
    def id(self) -> str:
        return f"{self.kind.name} {self.name}"


PickerRows = dict[str, list[PickerRow]]  # by heading


def listed(choice: ModelChoice, offers: Offers, typed: str) -> PickerRows:
    """The rows that hold every word of the filter, and one to add a name that is not listed."""
    words, seen, rows = typed.casefold().split(), set(), {}
    for heading, own in _sections(choice, offers, whole=bool(words)):
        found = [row for row in own if row.id not in seen and _matches(row, words)]
        seen |= {row.id for row in found}
        if found:
            rows[heading] = found
    if (row := _as_typed(choice, typed)) and row.id not in seen:
        rows[AS_TYPED] = [row]
    return rows


def owners_of(key: str) -> PickerRows:
    """The providers that a pasted key may belong to, the likeliest first."""
    names = [name for name, provider in PROVIDERS.items() if provider.key_variable]
    names.sort(key=lambda name: name != keys.likely_provider(key))
    rows = [PickerRow(RowKind.SERVER, name, PROVIDERS[name].offers) for name in names]
    return {"That looks like a key, so it is hidden. Whose is it?": rows}


def about(row: PickerRow, choice: ModelChoice) -> str:
    """What choosing the row would mean."""
    if row.kind is RowKind.MORE:
        return "Enter lists them all. Typing searches them too."
    if row.kind is RowKind.SERVER:
        return row.note
    if row.name in PAPER_LINEUP:
        return f"{PAPER_LINEUP[row.name]}. {PAPER_LINEUP_NOTICE}"
    try:
        route, *others = choice.resolve(row.name)
    except SemdecError as error:
        return str(error)
    if others:
        return f"A line-up: {row.note}."
    if route.local:
        state = route.problem or lineup.download_state(route.local)
        return f"{_sentence(route.local.summary)} {_sentence(state)}"
    usage = {"prompt_tokens": _PROMPT_TOKENS, "completion_tokens": _ANSWER_TOKENS}
    cost = priced(route, usage)
    price = f" An answer of {_ANSWER_TOKENS:,} tokens costs about {dollars(cost)}." if cost else ""
    return _sentence(route.problem or f"it runs {lineup.whereabouts(route)}") + price


def _sections(
    choice: ModelChoice, offers: Offers, whole: bool
) -> Iterator[tuple[str, list[PickerRow]]]:
    embedded = dict(_embedded())
    elsewhere = {row.name for row in embedded}.union(PAPER_LINEUP, *offers.models.values())
    own = [name for name in choice.met if name not in elsewhere]
    named = [*own, *choice.config.aliases, *choice.config.lineups]
    yours = dict(_own_row(choice, name) for name in named)
    yield "Yours", [row for row, can_run in yours.items() if can_run]
    for where, models in offers.models.items():
        title = PROVIDERS[where].title if where in PROVIDERS else server_route(where, {}).public_url
        yield f"At {title}", _served(choice, where, models, whole)
    yield "On this computer", [row for row, ready in embedded.items() if ready]
    yield "Yours, not ready yet", [row for row, can_run in yours.items() if not can_run]
    yield "To download, and run on this computer", [r for r, ready in embedded.items() if not ready]
    unlisted = [name for name in PROVIDERS if name not in offers.models]
    yield "Providers: enter lists their models", [_provider_row(offers, name) for name in unlisted]
    paper = [PickerRow(RowKind.MODEL, name) for name in PAPER_LINEUP]
    yield "The paper's four, retired or about to be", paper


def _embedded() -> Iterator[tuple[PickerRow, bool]]:
    for model in CATALOG:
        size = "" if model.ready else f"{lineup.size_in_words(model.download_bytes or 0)} · "
        yield PickerRow(RowKind.MODEL, model.name, size + model.summary), model.ready
        if model.has_switch:
            name = ModelSpec(model.name, {"thinking": "on"}).label
            yield PickerRow(RowKind.MODEL, name, "the same, thinking first"), model.ready


def _own_row(choice: ModelChoice, name: str) -> tuple[PickerRow, bool]:
    try:
        routes = choice.resolve(name)
    except SemdecError as error:
        return PickerRow(RowKind.MODEL, name, str(error)), False
    members = choice.config.lineups.get(name, ())
    served = routes[0].model.requested if name in choice.config.aliases else ""
    note = ", ".join(members) or routes[0].problem or served
    return PickerRow(RowKind.MODEL, name, note), all(route.can_run for route in routes)


def _served(choice: ModelChoice, where: str, notes: dict[str, str], whole: bool) -> list[PickerRow]:
    rows = [
        PickerRow(RowKind.MODEL, name, note)
        for place, (name, note) in enumerate(notes.items())
        if whole or place < _NEWEST or name in choice.met
    ]
    if hidden := len(notes) - len(rows):
        wanted = f"{where}/" if where in PROVIDERS else f"@{server_route(where, {}).public_url}"
        rows.append(PickerRow(RowKind.MORE, wanted, count(hidden, "more model")))
    return rows


def _provider_row(offers: Offers, name: str) -> PickerRow:
    provider = PROVIDERS[name]
    if name in offers.asking:
        state = "asking for its models…"
    else:
        state = provider_problem(name) or offers.problems.get(name, "")
    return PickerRow(RowKind.SERVER, name, " · ".join(filter(None, [provider.offers, state])))


def _matches(row: PickerRow, words: list[str]) -> bool:
    text = row.name
    if row.kind is RowKind.SERVER:  # so that a model's family finds who serves it
        text += f"/ {PROVIDERS[row.name].title} {PROVIDERS[row.name].offers}"
    return all(word in text.casefold() for word in words)


def _as_typed(choice: ModelChoice, typed: str) -> PickerRow | None:
    if typed.lower().startswith(("http://", "https://")):
        return PickerRow(RowKind.SERVER, typed, "enter lists this server's models")
    name = typed.partition("(")[0].strip()
    provider, _, model = name.lower().partition("/")
    names_a_model = bool(model) and provider in {*PROVIDERS, *SPELLINGS, "local"}
    if names_a_model or "://" in name or name in {*choice.config.aliases, "paper"}:
        return PickerRow(RowKind.MODEL, typed)
    return None


def _sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."
