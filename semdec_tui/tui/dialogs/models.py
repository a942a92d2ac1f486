"""The picker: choose up to six models. The filter keeps the focus, and the arrows move the list."""

from collections.abc import Callable, Iterable

from rich.text import Text
from textual import work
from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import Button, Input, OptionList, Static
from textual.widgets.option_list import Option

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.settings import as_typed
from semdec_tui.providers.keys import key_in, likely_provider
from semdec_tui.providers.routes import Route
from semdec_tui.runs.offers import Offers, server_route
from semdec_tui.state import model_list
from semdec_tui.state.model_choice import ModelChoice
from semdec_tui.state.model_list import AS_TYPED, PickerRow, RowKind
from semdec_tui.text import one_line
from semdec_tui.tui.dialogs.dialog import Dialog, button
from semdec_tui.tui.dialogs.key import KeyDialog, KeyHidingField
from semdec_tui.tui.widgets.fields import form, plain

_NO_MATCH_ADVICE = (
    "A provider's models are listed once it has a key. "
    "You can also type PROVIDER/NAME, NAME@URL, or a server's URL."
)
_NAME_COLUMN = 21


class ModelsDialog(Dialog[bool]):
    """Gives True if it was closed by ctrl+r, which starts a run of its own."""

    BINDINGS = [
        Binding("up", "move('cursor_up')", show=False),
        Binding("down", "move('cursor_down')", show=False),
        Binding("pageup", "move('page_up')", show=False),
        Binding("pagedown", "move('page_down')", show=False),
        Binding("ctrl+l", "close", show=False),
    ]
    HINT = "enter ticks · tab for settings · ctrl+r runs · esc is done"
    CSS = """
    ModelsDialog #dialog {
        width: 96;
        height: 34;
        OptionList { height: 1fr; max-height: 100%; margin: 1 0; }
        .option-list--option-highlighted { background: $primary 35%; color: $foreground; }
        .detail { height: 2; }
        .form { margin-bottom: 0; }
        .problem { margin-bottom: 0; }
        #buttons { height: 1; }
    }
    """

    def __init__(
        self,
        choice: ModelChoice,
        offers: Offers,
        use: Callable[[list[Route]], None],
        start: str = "",
    ) -> None:
        """`start` is a provider on whose models it opens."""
        super().__init__("Models")
        self._choice, self._offers, self._use = choice, offers, use
        self._start = start
        self._rows: dict[str, PickerRow] = {}
        self._typed = ""  # in the filter, when it last changed
        self._moved = False  # by the arrows, since the filter last changed
        self._filter = KeyHidingField(
            "", "type part of a name, or PROVIDER/NAME, NAME@URL or a URL"
        )
        self._list = OptionList()
        self._list.can_focus = False
        self._about = Static(classes="detail")
        shared = as_typed(choice.shared)
        hint = f"all have {shared}" if shared else "such as temperature=0, thinking=off"
        self._settings = KeyHidingField("", f"{hint}; enter applies")

    def body(self) -> Iterable[Widget]:
        yield form({"find": self._filter})
        yield from (self._list, self._about, form({"settings": self._settings}))

    def buttons(self) -> Iterable[Button]:
        yield button("Done", "close", primary=True)

    def on_mount(self) -> None:
        self.set_focus(self._filter)
        unheard = [name for name in Offers.with_keys() if name not in self._offers.models]
        for name in [*unheard, *Offers.looked_for()]:
            self._list_quietly(name)
        self._fill(self._first_at(self._start))

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input is not self._filter:
            return
        before, self._typed = self._typed, event.value
        if event.value == " " or (self._moved and event.value == before + " "):
            self._set_filter(before)  # a space ticks, unless it comes between words
            self._list.action_select()
        else:
            self._moved = False
            self.explain("")
            self._fill(from_top=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.input is self._settings:
            self._apply_settings(event.value)
        elif row := self._highlighted:
            self._choose(row)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if row := self._rows.get(event.option_id or ""):
            self._choose(row)

    def on_option_list_option_highlighted(self) -> None:
        if not (row := self._highlighted):
            return
        self._about.update(plain(model_list.about(row, self._choice)))
        if not self._settings.has_focus:
            met = self._choice.met.get(row.name)
            self._settings.value = as_typed(met.spec.params) if met else ""

    def action_move(self, move: str) -> None:
        self._moved = True
        self.set_focus(self._filter)
        getattr(self._list, f"action_{move}")()

    def action_close(self) -> None:
        self._use(self._choice.routes)
        self.finish(False)

    def close_for_run(self) -> bool:
        if not self._choice.ticked:
            self.explain("tick a model first, with enter")
            return False
        self._use(self._choice.routes)
        self.finish(True)
        return True

    @property
    def _highlighted(self) -> PickerRow | None:
        option = self._list.highlighted_option
        return self._rows.get(option.id or "") if option else None

    @property
    def _pasted_key(self) -> str:
        """A URL's own credentials belong to it."""
        typed = self._filter.value
        if not self._filter.password or "://" in typed:
            return ""
        return key_in(typed) or typed

    def _choose(self, row: PickerRow) -> None:
        self.explain("")
        try:
            if row.kind is RowKind.MORE:
                self._filter.value = row.name
                self._filter.action_end()
            elif row.kind is RowKind.SERVER:
                self._open(row.name)
            else:
                self._show_ticked(self._choice.toggle(row.name))
        except SemdecError as error:
            self.explain(error)

    def _apply_settings(self, typed: str) -> None:
        row = self._highlighted
        if key_in(typed):
            self._settings.value = ""
            self.explain("settings are saved in the session, so a key cannot be one")
        elif not row or row.kind is not RowKind.MODEL:
            self.explain("highlight a model first")
        else:
            try:
                routes = self._choice.tick_with(row.name, typed)
            except SemdecError as error:
                self.explain(error)
                return
            self.explain("")
            self.set_focus(self._filter)
            self._show_ticked(routes)

    def _show_ticked(self, routes: list[Route]) -> None:
        row = self._highlighted
        if routes and row and self._filter.value.strip() in (row.name, routes[0].spec.name):
            self._set_filter("")  # it was a whole name, and the next one starts afresh
        self._filter.select_all()
        self._fill(routes[0].spec.label if routes else "")
        self._ask_for_keys(routes)

    def _open(self, where: str) -> None:
        route = server_route(where, {})
        if not route.url:
            raise SemdecError(route.problem)
        if key := self._pasted_key:
            self._offers.gateway.take_key(route, key)
        self._set_filter("")
        self._fill(where)
        self._list_with_key(where, route)

    @work
    async def _ask_for_keys(self, routes: list[Route]) -> None:
        offers = self._offers
        for route in {route.key_place: route for route in routes}.values():
            if offers.gateway.wants_key(route) and await self._key_given(route):
                if route.provider.name in Offers.with_keys():
                    self._list_quietly(route.provider.name)
                self._fill()

    @work
    async def _list_quietly(self, where: str) -> None:
        await self._ask(where)
        if self._moved or self._choice.ticked or self._filter.value:
            self._fill()
        else:
            self._fill(self._first_at(self._start), from_top=True)

    @work(exclusive=True, group="asked for")
    async def _list_with_key(self, where: str, route: Route) -> None:
        """Ask for a key for as long as the server wants one and the user gives one."""
        gateway = self._offers.gateway
        while not gateway.wants_key(route) or await self._key_given(route):
            await self._ask(where)
            if not gateway.wants_key(route):
                break
        self.explain(self._offers.problems.get(where, ""))
        self._fill(self._first_at(where))

    async def _ask(self, where: str) -> None:
        self.call_next(self._fill)  # by when it is marked as being asked
        await self._offers.ask(where)

    async def _key_given(self, route: Route) -> bool:
        return bool(await self.app.push_screen_wait(KeyDialog(self._offers.gateway, route)))

    def _first_at(self, where: str) -> str:
        """The row of a server's first model or, until it has listed any, its own."""
        return next(iter(self._offers.models.get(where, ())), where)

    def _set_filter(self, text: str) -> None:
        with self._filter.prevent(Input.Changed):
            self._filter.value = self._typed = text

    def _fill(self, wanted: str = "", from_top: bool = False) -> None:
        """Highlight the row of that name, or else stay on the same one."""
        typed, before = self._filter.value.strip(), self._highlighted
        if key := self._pasted_key:
            sections = model_list.owners_of(key)
        else:
            sections = model_list.listed(self._choice, self._offers, typed)
        sections = sections or {f"No model matches “{one_line(typed, 40)}”.": []}
        self._rows = {row.id: row for rows in sections.values() for row in rows}
        self._list.set_options(
            option
            for heading, rows in sections.items()
            for option in (Option(plain(heading), disabled=True), *map(self._option, rows))
        )
        self.query_one("#dialog").border_title = plain(self._title())
        if not self._rows:
            self._about.update(_NO_MATCH_ADVICE)
            return
        if key and not likely_provider(key):  # or a stray enter would send it to a stranger
            self._about.update("Choose its provider with the arrows, and press enter.")
            return
        if not wanted:
            wanted = typed if from_top or not before else before.name
        # A name that is not listed gives way to the listed ones that it is a part of.
        is_partial = from_top and AS_TYPED in sections
        named = (row for row in self._rows.values() if row.name == wanted and not is_partial)
        row = next(named, None) or next(iter(self._rows.values()))
        self._list.highlighted = self._list.get_option_index(row.id)

    def _title(self) -> str:
        ticked = len(self._choice.ticked)
        return f"Models: {ticked} ticked" if ticked else "Models"

    def _option(self, row: PickerRow) -> Option:
        is_ticked = row.name in self._choice.ticked
        box = "[x]" if is_ticked else "[ ]"
        mark = box if row.kind is RowKind.MODEL else " ▸ "
        hidden = self._filter.password and row.name == self._filter.value.strip()
        name = plain("what you typed" if hidden else row.name, "bold" if is_ticked else "")
        name.pad_right(max(2, _NAME_COLUMN - name.cell_len))
        prompt = Text.assemble(f" {mark} ", name, plain(row.note, "dim"), no_wrap=True)
        return Option(prompt, id=row.id)
