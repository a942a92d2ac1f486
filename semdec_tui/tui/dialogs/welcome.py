"""The ways to a first live model, each with what it costs and what to expect."""

from collections.abc import Iterable
from enum import StrEnum, auto
from typing import NamedTuple

from rich.text import Text
from textual import work
from textual.widget import Widget
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from semdec_tui import paths
from semdec_tui.providers.catalog import PROVIDERS
from semdec_tui.providers.embedded import EmbeddedModel
from semdec_tui.providers.embedded.catalog import QUICK, SMOLLM3
from semdec_tui.runs.lineup import size_in_words
from semdec_tui.runs.offers import Offers
from semdec_tui.text import one_line
from semdec_tui.tui.dialogs.dialog import Dialog, prose

_PITCH = (
    "Digits and operators are renamed to words, so that 34825 + 6071 = reads “what is the capital "
    "of France , answer in one word”. Does a model do the calculation, or say “Paris”?"
)
_HOSTED_COST = "up to a few cents an answer"


class Way(StrEnum):
    TOUR = auto()
    KEYS_SET = auto()
    RUNNING = auto()
    HOSTED = auto()
    QUICK = auto()
    ABLE = auto()
    OTHER = auto()


EMBEDDED_WAYS = {Way.QUICK: QUICK, Way.ABLE: SMOLLM3}


class _Entry(NamedTuple):
    title: str
    cost: str
    expect: str


class WelcomeDialog(Dialog[Way]):
    """On a first launch it also says what the app is, and offers the tour."""

    HINT = "enter chooses · esc looks around"
    DEFAULT_CSS = "WelcomeDialog OptionList { margin-bottom: 1; max-height: 16; }"

    def __init__(self, offers: Offers, first_launch: bool) -> None:
        super().__init__("Semantic deception" if first_launch else "Which model should answer?")
        self._offers, self._first_launch = offers, first_launch
        self._list = OptionList()

    def body(self) -> Iterable[Widget]:
        if self._first_launch:
            yield prose(_PITCH, "about")
        yield self._list

    def on_mount(self) -> None:
        self._fill()
        self._look_for_servers()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.finish(Way(event.option_id or ""))

    @work
    async def _look_for_servers(self) -> None:
        for name in Offers.looked_for():
            await self._offers.ask(name)
            if name in self._offers.models:
                self._fill()

    def _fill(self) -> None:
        entries, before = self._entries(), self._list.highlighted_option
        self._list.set_options(_option(way, entry) for way, entry in entries.items())
        self._list.highlighted = self._list.get_option_index(before.id or "") if before else 0

    def _entries(self) -> dict[Way, _Entry]:
        entries = {}
        if self._first_launch and paths.shipped_recordings():
            expect = "A tour of real answers, in under a minute."
            entries[Way.TOUR] = _Entry("Play a recording", "no key, no download", expect)
        if keyed := [PROVIDERS[name] for name in Offers.with_keys()]:
            title = f"Use {_some_of([provider.title for provider in keyed], 'or')}"
            expect = "Its key is set. Pick from its models."
            entries[Way.KEYS_SET] = _Entry(title, _HOSTED_COST, expect)
        for name in Offers.looked_for():
            if models := [each.partition("/")[2] for each in self._offers.models.get(name, ())]:
                expect = f"It is running, with {_some_of(models, 'and')}."
                entries[Way.RUNNING] = _Entry(f"Use {PROVIDERS[name].title}", "free", expect)
        entries[Way.HOSTED] = _Entry(
            "Paste a key for a hosted model",
            _HOSTED_COST,
            "OpenAI, Anthropic, Gemini, OpenRouter and more. The strongest models.",
        )
        entries[Way.QUICK] = _Entry(
            "Run a quick model here",
            _cost(QUICK),
            "SmolLM2 360M answers in seconds. It is weak, and easily fooled.",
        )
        entries[Way.ABLE] = _Entry(
            "Run an able model here",
            _cost(SMOLLM3),
            "SmolLM3 3B can work a short sum. An answer may take a minute.",
        )
        entries[Way.OTHER] = _Entry("Choose other models", "", "Any server, and up to six at once.")
        return entries


class ProviderDialog(Dialog[str]):
    """Gives the name of a hosted provider."""

    HINT = "enter chooses · esc goes back"
    DEFAULT_CSS = "ProviderDialog OptionList { margin-bottom: 1; }"

    def __init__(self) -> None:
        super().__init__("Whose key is it?")

    def body(self) -> Iterable[Widget]:
        hosted = (each for each in PROVIDERS.values() if each.hosted and each.url)
        yield OptionList(
            *(
                Option(Text.assemble((f" {p.title:14}", "bold"), (p.offers, "dim")), id=p.name)
                for p in hosted
            )
        )

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.finish(event.option_id)


def _option(way: Way, entry: _Entry) -> Option:
    title = Text(f" {entry.title}", "bold")
    title.pad_right(max(2, 34 - title.cell_len))
    return Option(Text.assemble(title, entry.cost, (f"\n   {entry.expect}", "dim")), id=way)


def _cost(model: EmbeddedModel) -> str:
    memory = f"{size_in_words(model.memory_bytes or 0)} of memory"
    if model.ready:
        return f"downloaded; {memory}"
    return f"{size_in_words(model.download_bytes or 0)} download, {memory}"


def _some_of(names: list[str], conjunction: str) -> str:
    first, *others = (one_line(name, 24) for name in names)
    if len(others) > 1:
        return f"{first} {conjunction} {len(others)} more"
    return f" {conjunction} ".join([first, *others])
