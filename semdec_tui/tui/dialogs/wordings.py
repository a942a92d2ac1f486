"""Choose a wording or edit one, with the exact prompt beside it."""

from collections.abc import Callable, Iterable, Sequence

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widget import Widget
from textual.widgets import OptionList, Static, TextArea

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.wording import Wording
from semdec_tui.state.wordings import WordingDraft, Wordings, to_compare
from semdec_tui.terminal.lines import Piece
from semdec_tui.text import one_line, printable
from semdec_tui.tui.dialogs.dialog import Ask, Dialog
from semdec_tui.tui.dialogs.saving import tell
from semdec_tui.tui.widgets.drawn import as_text
from semdec_tui.tui.widgets.fields import plain

_TITLES = {
    "template": "Text: the template",
    "row": "Each row of the table",
    "system": "System message",
}


class _Part(TextArea):
    def __init__(self, part: str) -> None:
        super().__init__(id=part, highlight_cursor_line=False, placeholder="none")
        self.border_title, self.cursor_blink = _TITLES[part], False
        self.match_cursor_bracket = False

    def _on_paste(self, event: events.Paste) -> None:  # type: ignore[override]
        event.text = _shown(event.text)


def _shown(text: str) -> str:
    return printable("\n".join(text.replace("\r\n", "\n").split("\r")))


class WordingsDialog(Dialog[None]):
    BINDINGS = [
        Binding("space", "tick", show=False),
        Binding("ctrl+s", "save", show=False),
        Binding("c", "copy", show=False),
    ]
    HINT = "tab edits · ctrl+s saves · c copies · ctrl+r runs · esc closes"

    def __init__(
        self,
        wordings: Wordings,
        stimulus: Stimulus,
        in_use: Sequence[Wording],
        use: Callable[[tuple[Wording, ...]], None],
    ) -> None:
        """It opens on the first of those in use."""
        super().__init__("The prompt, and its wording")
        self._wordings, self._stimulus, self._use = wordings, stimulus, use
        self._in_use = [draft for each in in_use if (draft := wordings.find(each))]
        self._draft = self._in_use[0]
        self._ticked = set(self._in_use) if len(in_use) > 1 else set()
        self._list = OptionList(id="wordings")
        self._list.border_title = "Wordings"
        self._parts = {part: _Part(part) for part in _TITLES}
        self._prompt, self._plan = Static(), Static(id="plan")
        self._exact = ""

    def body(self) -> Iterable[Widget]:
        prompt = VerticalScroll(self._prompt, id="prompt")
        prompt.border_title = "The exact prompt"
        yield Horizontal(Vertical(self._list, *self._parts.values()), prompt, id="sides")
        yield self._plan

    def on_mount(self) -> None:
        self._load(self._draft)
        self.set_focus(self._list)

    def on_option_list_option_highlighted(self) -> None:
        self._catch_up()

    on_text_area_changed = on_descendant_focus = on_option_list_option_highlighted

    def on_option_list_option_selected(self) -> None:
        self.close_for_run()

    def action_tick(self) -> None:
        self._catch_up()
        self._ticked ^= {self._draft}
        self._fill()

    def action_copy(self) -> None:
        if self._exact:
            self.app.copy_to_clipboard(self._exact)
            tell(self.app, "The prompt is on the clipboard.")

    def action_save(self) -> None:
        def save(name: str) -> None:
            old, saved = self._draft, self._wordings.save(self._draft, name)
            if old in self._ticked:
                self._ticked = self._ticked - {old} | {saved}
            self._load(saved)
            tell(self.app, f"Saved. On the command line it is --wording {saved.name}")

        self._catch_up()
        if self._exact:  # or else the dialog says why it cannot work
            about = "Give it a name. It is yours, and is offered with every preset."
            self.app.push_screen(Ask("Save the wording", about, "", save))

    def close_for_run(self) -> bool:
        self._catch_up()
        try:
            wordings = to_compare(self._chosen)
        except SemdecError as error:
            self.explain(error)
            return False
        if self.on_top:
            self._use(wordings)
            self.finish()
        return True

    @property
    def _chosen(self) -> list[WordingDraft]:
        ticked = [draft for draft in self._wordings.drafts if draft in self._ticked]
        return ticked if len(ticked) > 1 else [self._draft]

    def _catch_up(self) -> None:
        """With what was typed and highlighted, whose messages may still be on their way."""
        highlighted = self._wordings.drafts[self._list.highlighted or 0]
        texts = {part: area.text for part, area in self._parts.items()}
        edits = {p: text for p, text in texts.items() if text != _shown(self._draft.text(p))}
        if edits:
            self._draft = self._wordings.edit(self._draft, edits)
            if self._ticked:
                self._ticked.add(self._draft)
            self._fill()
        elif highlighted is not self._draft:
            self._load(highlighted, listed=True)
        else:
            self._describe()

    def _load(self, draft: WordingDraft, listed: bool = False) -> None:
        self._draft = draft
        for part, area in self._parts.items():
            area.load_text(_shown(draft.text(part)))
        if listed:
            self._describe()
        else:
            self._fill()

    def _fill(self) -> None:
        drafts = self._wordings.drafts
        self._list.set_options(map(self._option, drafts))
        self._list.highlighted = drafts.index(self._draft)
        self._describe()

    def _option(self, draft: WordingDraft) -> Text:
        tick = Piece("[x] ", "bold accent") if draft in self._ticked else Piece("[ ] ", "dim")
        note = "not saved" if draft.edits else "in use" if draft in self._in_use else ""
        return as_text(
            [tick, Piece(one_line(draft.name)), Piece(f"  {note}", "dim")], self.app.theme
        )

    def _describe(self) -> None:
        """The prompt, and what enter would do, or why it cannot."""
        self._exact, problem = "", ""
        try:
            self._exact = Prompt.of(self._stimulus, self._draft.wording).text
            to_compare(self._chosen)
        except SemdecError as error:
            problem = str(error)
        self._prompt.update(Text(printable(self._exact or f"There is no prompt: {problem}.")))
        self.explain(problem)
        key = "enter" if self._list.has_focus else "ctrl+r"
        if len(chosen := self._chosen) > 1:
            plan = f"{key} puts the {len(chosen)} ticked wordings side by side, on one model."
        else:
            plan = f"{key} uses “{one_line(self._draft.name, 24)}”."
            if self._list.has_focus:
                plan += " To compare two to six, tick them with space."
        self._plan.update(plain(plan))
        self._plan.display = not problem
