"""The four-pane layout, for the live screen and the replay."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from semdec_tui.state.workspace import Workspace
from semdec_tui.tui.screens.rounds import RoundsScreen
from semdec_tui.tui.widgets.banner import Banner
from semdec_tui.tui.widgets.bars import KeyBar
from semdec_tui.tui.widgets.pane_words import Framing
from semdec_tui.tui.widgets.picker import Picker
from semdec_tui.tui.widgets.response import ResponsePane

_NARROW = 100
_WIDTHS = [(0, "-narrow"), (_NARROW, "-normal"), (160, "-wide")]


class PanelsScreen(RoundsScreen):
    AUTO_FOCUS = "Picker"
    HORIZONTAL_BREAKPOINTS = _WIDTHS
    BINDINGS = [
        Binding("pageup", "step(-1)", "Earlier", tooltip="Show the round before; also ["),
        Binding("pagedown", "step(1)", "Later", tooltip="Show the next round; also ]"),
        Binding("left_square_bracket", "step(-1)", show=False),
        Binding("right_square_bracket", "step(1)", show=False),
        Binding("f8", "sidebar", "Sidebar", tooltip="Show or hide the sentences and the table"),
    ]
    KEYS = ""  # for the key bar, the most needed first

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        # Before the first resize sets it, which would style every widget a second time.
        self.add_class([name for least, name in _WIDTHS if least <= self.app.size.width][-1])
        self.banner = Banner()
        self.picker = Picker(self.pick)
        self._sidebar = Vertical(id="sidebar")
        self._key_bar = KeyBar()
        self._sidebar_wanted: bool | None = None  # None: while the responses have room

    def pick(self, index: int) -> None:
        raise NotImplementedError

    def layout_with(self, bars: list[Widget], sidebar: list[Widget]) -> ComposeResult:
        yield from (self.top_bar, *bars, self.banner)
        with Horizontal(id="body"):
            with self._sidebar:
                yield from sidebar
            with Vertical(id="answers"):
                yield self.responses
                yield self.tally
        yield self._key_bar

    def show(self) -> None:
        source = self.source
        panes = self.panes(Framing())
        need_room = any(f.recording or f.among_wordings or pane.follow_ups for pane, f in panes)
        crowded = len(panes) > (2 if need_room else 3) and self.app.size.width < _NARROW
        wanted = not crowded if self._sidebar_wanted is None else self._sidebar_wanted
        self._sidebar.display = wanted and self.responses.zoomed is None
        self._key_bar.offer(*self.keys())
        self.top_bar.show(source)
        prompts = [pane.slot.prompt for pane, _ in panes] or [self.live.prompt]
        wordings = ", ".join(dict.fromkeys(prompt.wording for prompt in prompts))
        self.banner.show(source.stimulus, wordings, self.workspace.probing.view(source))
        self.responses.show(panes, source.clock())
        self.tally.show(self.workspace, source)

    def keys(self) -> list[str]:
        """For the key bar, the most needed first."""
        main, *others = self.KEYS.split()
        if self.source.running:
            main, others = "escape", [*others, main]
        if isinstance(self.focused, ResponsePane):
            others = [*"1234", others[0], *"nuc", *others[1:]]
        if self.responses.zoomed is not None:
            others = ["z", "m", *others]
        elif not self._sidebar.display:
            others.insert(2, "f8")
        return [main, *others, "ctrl+g", "ctrl+p"]

    def zoom(self, index: int | None) -> None:
        super().zoom(index)
        self.show()  # or the pane would still be hidden, and could take no focus
        if index is not None:
            self.set_focus(self.responses.shown[index])

    def action_step(self, direction: int) -> None:
        self.workspace.keep_edit()
        self.source.step(direction)

    def action_sidebar(self) -> None:
        self._sidebar_wanted = not self._sidebar.display
        self.show()
        if self._sidebar_wanted:
            self.picker.focus()
