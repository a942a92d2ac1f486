"""The bars above and below a screen: what is on it, the player's timeline, and the keys."""

from textual import events

from semdec_tui.engine.desk import Desk
from semdec_tui.engine.player import Player
from semdec_tui.engine.progress import clock_time
from semdec_tui.engine.workspace import Source
from semdec_tui.experiment.session import Kind
from semdec_tui.reports.formats.lines import Line, Span, width_of
from semdec_tui.text import count
from semdec_tui.tui.widgets.drawn import Drawn, joined, spread

_ALWAYS = ("f1", "ctrl+q")


def badge(source: Source) -> Span:
    if isinstance(source, Desk):
        return Span(" ● LIVE ", "on-CRtC")
    kind = source.file.session.kind
    return Span(f" ▶ RECORDING{'' if kind is Kind.RUN else f' · {kind.upper()}'} ", "on-recording")


class TopBar(Drawn):
    def __init__(self) -> None:
        super().__init__()
        self._parts: tuple[Span, list[Span], Line] = Span(""), [], []

    def say(self, first: Span, parts: list[Span], end: Line) -> None:
        if (first, parts, end) != self._parts:
            self._parts = first, parts, end
            self.redraw()

    def show(self, source: Source) -> None:
        parts = _live(source) if isinstance(source, Desk) else _recorded(source)
        rounds = len(source.board.rounds)
        place = "" if source.index is None else f"round {source.index + 1:,} of {rounds:,} "
        self.say(badge(source), parts, [Span(place, "dim")])

    def draw(self, width: int, height: int) -> list[Line]:
        first, parts, end = self._parts
        room = width - width_of([first, *end]) - 2
        return [spread([first, Span(" "), *joined(parts, room)], end, width)]


def _live(desk: Desk) -> list[Span]:
    parts = [Span("semdec-tui", "bold")]
    if desk.save_error:
        parts = [Span("NOT SAVED: ctrl+y saves elsewhere", "bold error")]
    if desk.running:
        models = desk.progress.models.values()
        ended, planned = sum(m.ended for m in models), sum(m.planned for m in models)
        parts.append(Span(f"running {ended:,}/{planned:,}", "accent"))
    elif trials := len(desk.file.session.attempts):
        parts.append(Span(count(trials, "trial"), "dim"))
    options = desk.options
    wordings = f"{len(options.wordings)} wordings" if len(options.wordings) > 1 else ""
    switches = ("controls" * options.controls, "fresh draws" * options.fresh, wordings)
    return parts + [Span(switch, "warning") for switch in switches]


def _recorded(source: Source) -> list[Span]:
    session = source.file.session
    return [
        Span(session.title or source.file.path.name, "bold"),
        Span(f"{session.created.astimezone():%Y-%m-%d}", "dim"),
    ]


class TimelineBar(Drawn):
    """A click seeks."""

    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self._marks: list[tuple[float, Span]] = []
        self._track = range(0)

    def mark(self) -> None:
        player = self._player
        starts = player.timeline.starts
        self._marks = [(starts[index], Span("✗", "RtS")) for index in player.deceived_rounds()]
        self._marks += [(starts[i], Span("◆", "recording")) for i in player.bookmarked_rounds()]

    def draw(self, width: int, height: int) -> list[Line]:
        player, duration = self._player, self._player.timeline.duration
        total = clock_time(duration)
        state = "▶" if player.playing else "‖"
        start = [
            Span(f" {state} {f'{player.speed:g}×':5}", "bold recording"),
            Span(f"{clock_time(player.position):>{len(total)}} "),
        ]
        self._track = range(width_of(start), max(width - len(total) - 2, width_of(start) + 2))
        last = len(self._track) - 1
        here = int(player.position / duration * last)
        track = [Span("━", "recording")] * here + [Span("─", "rule")] * (last + 1 - here)
        for position, mark in self._marks:
            track[int(position / duration * last)] = mark
        track[here] = Span("●", "bold text")
        return [[*start, *track, Span(f" {total}", "dim")]]

    def on_click(self, event: events.Click) -> None:
        if event.x < self._track.start:
            self._player.toggle()
        else:
            share = (event.x - self._track.start) / (len(self._track) - 1)
            self._player.seek(share * self._player.timeline.duration)


class KeyBar(Drawn):
    """As many of the given keys as fit, each described by its binding. A click presses one."""

    def __init__(self, *keys: str) -> None:
        super().__init__()
        self.keys = keys
        self._places: list[tuple[range, str]] = []

    def offer(self, *keys: str) -> None:
        if keys != self.keys:
            self.keys = keys
            self.redraw()

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.redraw())

    def draw(self, width: int, height: int) -> list[Line]:
        active = self.screen.active_bindings
        hints = {
            key: [
                Span(" " + self.app.get_key_display(active[key].binding), "bold accent"),
                Span(f" {active[key].binding.description} ", "dim"),
            ]
            for key in (*self.keys, *_ALWAYS)
            if key in active and active[key].enabled
        }
        while len(hints) > len(_ALWAYS) and sum(map(width_of, hints.values())) > width:
            del hints[list(hints)[-len(_ALWAYS) - 1]]
        line: Line = []
        self._places = []
        for key, hint in hints.items():
            if key == _ALWAYS[0]:
                line.append(Span(" " * (width - sum(map(width_of, hints.values())))))
            self._places.append((range(width_of(line), width_of(line + hint)), key))
            line += hint
        return [line]

    def on_click(self, event: events.Click) -> None:
        for columns, key in self._places:
            if event.x in columns:
                self.app.simulate_key(key)
