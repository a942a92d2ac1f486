"""Choose up to six models. No provider is contacted until the user asks for its list."""

from collections.abc import Callable, Iterable, Iterator

from rich.text import Text
from textual import work
from textual.binding import Binding
from textual.events import Key
from textual.widget import Widget
from textual.widgets import Button, Input, OptionList, Static
from textual.widgets.option_list import Option

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.model import ModelSpec
from semdec_tui.experiment.settings import as_typed, read_settings, split_list
from semdec_tui.experiment.trial import MAX_PANES
from semdec_tui.providers.catalog import PAPER_LINEUP, PAPER_LINEUP_NOTICE, PROVIDERS
from semdec_tui.providers.embedded import CATALOG
from semdec_tui.providers.routes import Route, told_apart
from semdec_tui.runs import lineup
from semdec_tui.runs.check import offered
from semdec_tui.state.workspace import Workspace
from semdec_tui.tui.dialogs.dialog import Dialog, button
from semdec_tui.tui.widgets.fields import Field, form, plain

_MODEL, _LIST = "model:", "list:"


class ModelsDialog(Dialog[None]):
    AUTO_FOCUS = "OptionList"
    BINDINGS = [
        Binding("space", "toggle_model", show=False),
        Binding("ctrl+l", "close", show=False),
    ]
    HINT = "enter or space ticks · type to filter · tab for settings · esc is done"

    def __init__(self, workspace: Workspace, use: Callable[[list[Route]], None]) -> None:
        super().__init__("Models")
        self._workspace, self._use = workspace, use
        self._chosen = {route.spec.label: route for route in workspace.live.routes}
        self._own = {label: route.spec for label, route in self._chosen.items()}
        self._listed: dict[str, str] = {}
        self._notes: dict[str, str] = {}
        self._typed = Field("", "filter, or add: openai/NAME, NAME@URL, or a URL to list")
        self._menu = OptionList()
        self._about = Static(classes="detail")
        shared = as_typed(workspace.live.design.settings)
        hint = f"all have {shared}" if shared else "such as temperature=0, thinking=off"
        self._settings = Field("", f"{hint}; enter applies")

    def body(self) -> Iterable[Widget]:
        return self._typed, self._menu, self._about, form({"settings": self._settings})

    def buttons(self) -> Iterable[Button]:
        yield button("Done", "close", primary=True)

    def on_mount(self) -> None:
        self._fill()

    def on_key(self, event: Key) -> None:
        if self._menu.has_focus and event.is_printable and event.key != "space":
            self._typed.select_on_focus = False
            self._typed.insert_text_at_cursor(event.character or "")
            self.set_focus(self._typed)
        elif self._typed.has_focus and event.key == "down":
            self.set_focus(self._menu)

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input is self._typed:
            self.explain("")
            self._fill()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        typed = event.value.strip()
        if event.input is self._settings:
            self._apply_settings(typed)
        elif typed in PROVIDERS or typed.lower().startswith(("http://", "https://")):
            self._ask_for_list(typed)
        elif typed and self._menu.highlighted is not None and not self._is_name(typed):
            self.set_focus(self._menu)
        elif typed:
            self._toggle(typed)
        else:
            self.action_close()

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        name = (event.option_id or "").removeprefix(_MODEL)
        self._settings.value = as_typed(self._spec(name).params)
        about = f"{PAPER_LINEUP[name]}. {PAPER_LINEUP_NOTICE}" if name in PAPER_LINEUP else ""
        self._about.update(plain(about or self._notes.get(event.option_id or "", "")))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if (key := event.option_id or "").startswith(_LIST):
            self._ask_for_list(key.removeprefix(_LIST))
        else:
            self._toggle(key.removeprefix(_MODEL))

    def action_toggle_model(self) -> None:
        self._menu.action_select()

    def action_close(self) -> None:
        self.close_for_run()

    def close_for_run(self) -> bool:
        routes = told_apart(self._chosen.values())
        if routes != self._workspace.live.routes:
            self._use(routes)
        self.finish()
        return True

    def _is_name(self, typed: str) -> bool:
        """Whether typed text is a whole name, and so more than a filter."""
        config = self._workspace.config
        typed = typed if typed in config.aliases else typed.partition("(")[0].strip()
        return "/" in typed.strip("/") or typed in {*config.aliases, *config.lineups, "paper"}

    def _spec(self, name: str) -> ModelSpec:
        """Only our own entries have settings: a name from a server or the config is as it is."""
        return self._own.get(name, ModelSpec(name))

    def _apply_settings(self, typed: str) -> None:
        """Tick the highlighted model with these settings, in place of the way that it was."""
        option = self._menu.highlighted_option
        if not (option and option.id and option.id.startswith(_MODEL)):
            return self.explain("highlight a model first")
        name, before = option.id.removeprefix(_MODEL), dict(self._chosen)
        try:
            edited = ModelSpec(self._spec(name).name, read_settings(split_list(typed))).label
        except SemdecError as error:
            return self.explain(error)
        for each in (name, edited):
            self._chosen.pop(each, None)
        if self._toggle(edited):
            self._menu.highlighted = self._menu.get_option_index(_MODEL + list(self._chosen)[-1])
            self.set_focus(self._menu)
        else:
            self._chosen = before
        return None

    def _toggle(self, name: str) -> bool:
        workspace = self._workspace
        self.explain("")
        if not self._chosen.pop(name, None):
            try:
                routes = lineup.choose([name], workspace.config, workspace.live.design.settings)
            except SemdecError as error:
                self.explain(error)
                return False
            chosen = self._chosen | {route.spec.label: route for route in routes}
            if len(chosen) > MAX_PANES:
                self.explain(f"the app shows up to {MAX_PANES} models: untick one first")
                return False
            self._chosen = chosen
            self._own |= {label: route.spec for label, route in chosen.items()}
            problems = (route.problem for route in routes)
            self.explain("; ".join(dict.fromkeys(filter(None, problems))))
        if not self._menu.has_focus:
            with self._typed.prevent(Input.Changed):
                self._typed.value = ""
        self._fill()
        return True

    @work(exclusive=True)
    async def _ask_for_list(self, where: str) -> None:
        self._about.update("Asking for its models…")
        workspace = self._workspace
        try:
            self._listed = await offered(workspace.live.gateway, where, workspace.config.aliases)
        except SemdecError as error:
            self._about.update("")
            self.explain(error)
            return
        with self._typed.prevent(Input.Changed):
            self._typed.value = ""
        self.explain("" if self._listed else "the server lists no models")
        self._menu.highlighted = None
        self._fill()
        self.set_focus(self._menu)

    def _sections(self) -> Iterator[tuple[str, str, dict[str, str]]]:
        config = self._workspace.config
        embedded = {m.name: f"{m.summary}; {lineup.download_state(m)}" for m in CATALOG}
        aliases = {name: alias.model for name, alias in config.aliases.items()}
        aliases |= {name: ", ".join(models) for name, models in config.lineups.items()}
        known = {*embedded, *aliases, *self._listed, *PAPER_LINEUP}
        own = {name: "" for name in self._own if name not in known}
        yield "Offered by the server", _MODEL, self._listed
        yield "Yours", _MODEL, own | aliases
        yield "On this computer, with no key", _MODEL, embedded
        providers = {name: lineup.provider_state(name) for name in PROVIDERS}
        yield "Providers: enter asks for the list", _LIST, providers
        yield "The paper's four, retired or about to be", _MODEL, PAPER_LINEUP

    def _fill(self) -> None:
        wanted = self._typed.value.strip().casefold()
        options: dict[str, Option] = {}
        for heading, kind, entries in self._sections():
            for name, note in entries.items():
                if wanted in name.casefold() and kind + name not in options:
                    options.setdefault(heading, Option(plain(heading), disabled=True))
                    note = self._chosen[name].problem or note if name in self._chosen else note
                    box = " ▸ " if kind == _LIST else "[x]" if name in self._chosen else "[ ]"
                    label = plain(name, "bold" if name in self._chosen else "")
                    prompt = Text.assemble(f"{box} ", label, "  ", plain(note, "dim"))
                    options[kind + name] = Option(prompt, id=kind + name)
                    self._notes[kind + name] = note
        before = self._menu.highlighted_option
        self._menu.set_options(options.values())
        place = list(options).index(before.id) if before and before.id in options else 1
        self._menu.highlighted = place if options else None
