"""The bars above and below a screen: what is on it, the player's timeline, and the keys."""

from textual import events

from semdec_tui.experiment.session import Kind
from semdec_tui.replay.player import Player
from semdec_tui.state.live import LiveSession
from semdec_tui.state.panes import Source
from semdec_tui.terminal.lines import Line, Piece, width_of
from semdec_tui.text import clock_time, count
from semdec_tui.tui.widgets.drawn import Drawn, joined, spread

_ALWAYS = ("f1", "ctrl+q")


def badge(source: Source) -> Piece:
    if source.is_live:
        return Piece(" ● LIVE ", "on-CRtC")
    kind = source.session.kind
    return Piece(f" ▶ RECORDING{'' if kind is Kind.RUN else f' · {kind.upper()}'} ", "on-recording")


class TopBar(Drawn):
    def __init__(self) -> None:
        super().__init__()
        self._parts: tuple[Piece, list[Piece], Line] = Piece(""), [], []

    def say(self, first: Piece, parts: list[Piece], end: Line) -> None:
        if (first, parts, end) != self._parts:
            self._parts = first, parts, end
            self.redraw()

    def show(self, source: Source) -> None:
        parts = _live(source) if isinstance(source, LiveSession) else _recorded(source)
        rounds = len(source.rounds)
        place = "" if source.index is None else f"round {source.index + 1:,} of {rounds:,} "
        self.say(badge(source), parts, [Piece(place, "dim")])

    def draw(self, width: int, height: int) -> list[Line]:
        first, parts, end = self._parts
        room = width - width_of([first, *end]) - 2
        return [spread([first, Piece(" "), *joined(parts, room)], end, width)]


def _live(live: LiveSession) -> list[Piece]:
    parts = [Piece("semdec-tui", "bold")]
    if live.save_error:
        parts = [Piece("NOT SAVED: ctrl+y saves elsewhere", "bold error")]
    if live.running:
        models = live.progress.models.values()
        ended, planned = sum(m.ended for m in models), sum(m.planned for m in models)
        parts.append(Piece(f"running {ended:,}/{planned:,}", "accent"))
    elif replies := len(live.session.attempts):
        follow_ups = len(live.rounds.follow_ups)
        parts.append(Piece(count(replies - follow_ups, "trial"), "dim"))
        if follow_ups:
            parts.append(Piece(count(follow_ups, "follow-up"), "dim"))
    parts.append(Piece(live.spent and f"spent {live.spent}", "dim"))
    design = live.design
    switches = {
        "controls": design.controls,
        "fresh draws": design.fresh,
        f"{len(design.wordings)} wordings": len(design.wordings) > 1,
    }
    return parts + [Piece(name, "warning") for name, is_on in switches.items() if is_on]


def _recorded(source: Source) -> list[Piece]:
    session = source.session
    return [
        Piece(session.title or source.file.path.name, "bold"),
        Piece(f"{session.created.astimezone():%Y-%m-%d}", "dim"),
    ]


class TimelineBar(Drawn):
    """A click seeks."""

    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self._marks: list[tuple[float, Piece]] = []
        self._track, self._edits = range(0), -1

    def show(self, edits: int) -> None:
        if edits != self._edits:
            self._edits, player, starts = edits, self._player, self._player.timeline.starts
            self._marks = [(starts[n], Piece("✗", "RtS")) for n in player.deceived_rounds()]
            self._marks += [
                (starts[n], Piece("◆", "recording")) for n in player.bookmarked_rounds()
            ]
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        player, duration = self._player, self._player.timeline.duration
        total = clock_time(duration)
        state = "▶" if player.playing else "‖"
        start = [
            Piece(f" {state} {f'{player.speed:g}×':5}", "bold recording"),
            Piece(f"{clock_time(player.position):>{len(total)}} "),
        ]
        self._track = range(width_of(start), max(width - len(total) - 2, width_of(start) + 2))
        last = len(self._track) - 1
        here = int(player.position / duration * last)
        track = [Piece("━", "recording")] * here + [Piece("─", "rule")] * (last + 1 - here)
        for position, mark in self._marks:
            track[int(position / duration * last)] = mark
        track[here] = Piece("●", "bold text")
        return [[*start, *track, Piece(f" {total}", "dim")]]

    def on_click(self, event: events.Click) -> None:
        if event.x < self._track.start:
            self._player.toggle()
        else:
            share = (event.x - self._track.start) / (len(self._track) - 1)
            self._player.seek(share * self._player.timeline.duration)


def _place(key: str) -> tuple[int, str]:
    """Function keys stand together, in their order, before those that are always there."""
    if key in _ALWAYS:
        return 2, ""
    return (1, key) if key[1:].isdigit() else (0, "")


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
                Piece(" " + self.app.get_key_display(active[key].binding), "bold accent"),
                Piece(f" {active[key].binding.description} ", "dim"),
            ]
            for key in (*self.keys, *_ALWAYS)
            if key in active and active[key].enabled and active[key].binding.show
        }
        while len(hints) > len(_ALWAYS) and sum(map(width_of, hints.values())) > width:
            del hints[list(hints)[-len(_ALWAYS) - 1]]
        line: Line = []
        self._places = []
        for key, hint in sorted(hints.items(), key=lambda pair: _place(pair[0])):
            if key == _ALWAYS[0]:
                line.append(Piece(" " * (width - sum(map(width_of, hints.values())))))
            self._places.append((range(width_of(line), width_of(line + hint)), key))
            line += hint
        return [line]

    def on_click(self, event: events.Click) -> None:
        for columns, key in self._places:
            if event.x in columns:
                self.app.simulate_key(key)
