"""Arrange the running order, choose the repeats, and jump."""

from collections.abc import Iterable
from functools import partial

from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import OptionList, Static

from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.replay.order import Scene, as_saved
from semdec_tui.state.talk import Item, Talk, is_same
from semdec_tui.state.workspace import Workspace
from semdec_tui.store.presets.files import save_preset
from semdec_tui.terminal.lines import Line, Piece, left
from semdec_tui.terminal.look import SIGNS
from semdec_tui.tui.dialogs.dialog import Ask, Dialog, prose
from semdec_tui.tui.dialogs.saving import change, tell
from semdec_tui.tui.widgets.drawn import as_text, clip


class OrderDialog(Dialog[bool]):
    """Gives True if the talk has gone to another place."""

    AUTO_FOCUS = "OptionList"
    BINDINGS = [
        Binding("space", "toggle_item", show=False),
        Binding("a", "toggle_all", show=False),
        Binding("shift+up,minus", "shift(-1)", show=False),
        Binding("shift+down,plus", "shift(1)", show=False),
        Binding("left", "repeat(-1)", show=False, priority=True),
        Binding("right", "repeat(1)", show=False, priority=True),
        Binding("k", "toggle_brief", show=False),
        Binding("s", "save", show=False),
    ]
    HINT = "enter jumps there · s saves · esc is done"

    def __init__(self, workspace: Workspace, talk: Talk) -> None:
        super().__init__("Running order")
        self._workspace, self._talk = workspace, talk
        self._recording = workspace.recording if isinstance(talk.item, Scene) else None
        self._moved = False
        offered = self._recording.scenes if self._recording else workspace.sentences.stimuli
        rest = [new for new in offered if not any(is_same(new, old) for old in talk.items)]
        self._items: list[Item] = [*talk.items, *rest]
        self._told = [True] * len(talk.items) + [False] * len(rest)
        self._menu, self._brief = OptionList(), Static()

    def body(self) -> Iterable[Widget]:
        repeats = " · ← → choose the repeat" if self._recording else ""
        keys = f"space ticks, a all · shift+↑↓ or - + move{repeats}"
        return prose(keys, "about"), self._menu, self._brief

    def on_mount(self) -> None:
        self._fill(self._talk.place)

    def on_option_list_option_selected(self) -> None:
        self._told[self._at] = True
        self._apply()
        self._talk.jump(sum(self._told[: self._at]))
        self.finish(True)

    def action_toggle_item(self) -> None:
        self._told[self._at] = not self._told[self._at]
        self._fill(self._at)

    def action_toggle_all(self) -> None:
        self._told = [not all(self._told)] * len(self._told)
        self._fill(self._at)

    def action_shift(self, direction: int) -> None:
        to = min(max(self._at + direction, 0), len(self._items) - 1)
        self._items.insert(to, self._items.pop(self._at))
        self._told.insert(to, self._told.pop(self._at))
        self._fill(to)

    def action_repeat(self, direction: int) -> None:
        if isinstance(scene := self._items[self._at], Scene):
            place = (scene.repeats.index(scene.shown) + direction) % len(scene.repeats)
            self._items[self._at] = scene.showing(scene.repeats[place])
            self._fill(self._at)

    def action_toggle_brief(self) -> None:
        self._talk.brief = not self._talk.brief
        self._fill(self._at)

    def action_save(self) -> None:
        talk, app = self._talk, self.app
        if not self._apply():
            return
        if recording := self._recording:
            scenes = [item for item in talk.items if isinstance(item, Scene)]
            order = as_saved(scenes, recording.playlist, talk.brief)
            change(app, self._workspace, recording.file, partial(recording.file.set_order, order))
            tell(app, f"The order is saved in {recording.file.path.name}")
            return

        def save(name: str) -> None:
            stimuli = [item for item in talk.items if isinstance(item, Stimulus)]
            tell(app, f"Saved: start with --preset {save_preset(name, stimuli, new=True).stem}")

        app.push_screen(Ask("Save the order", "A name for a new preset.", "talk", save))

    def action_close(self) -> None:
        if self._apply():
            self.finish(self._moved)

    @property
    def _at(self) -> int:
        return self._menu.highlighted or 0

    def _apply(self) -> bool:
        talk = self._talk
        items = [item for item, told in zip(self._items, self._told, strict=True) if told]
        self.explain("" if items else "tick at least one sentence")
        if items and items != talk.items:
            talk.items, self._moved = items, True
            talk.jump(0)
        return bool(items)

    def _fill(self, at: int) -> None:
        lines = map(self._line, range(len(self._items)))
        self._menu.set_options(as_text(line, self.app.theme) for line in lines)
        self._menu.highlighted = at
        steps = "the answers alone" if self._talk.brief else "every step"
        self._brief.update(f"k: after the first sentence, {steps}")

    def _line(self, index: int) -> Line:
        item, told, recording = self._items[index], self._told[index], self._recording
        about: Line = []
        if isinstance(item, Scene):
            assert recording
            verdicts = (trial.verdict for trial in recording.playlist.trials_in(item.shown))
            about = [Piece(SIGNS[each], each) if each else Piece("!", "error") for each in verdicts]
            about.append(Piece(f" {item.words}", "dim"))
            item = recording.playlist.rounds[item.shown][0].prompt.stimulus
        place = f"{sum(self._told[: index + 1]):3} " if told else "  · "
        sentence = left(clip(item.origin, 42 if about else 66), 43)
        return [Piece(place, "bold"), Piece(sentence, "" if told else "dim"), *about]
