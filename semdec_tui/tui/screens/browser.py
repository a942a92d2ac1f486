"""Saved sessions, and the recordings that are included."""

import time
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from rich.cells import cell_len
from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option
from textual.worker import get_current_worker

from semdec_tui import paths
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.session import Kind
from semdec_tui.state.workspace import Workspace
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.store.sessions.index import Summary, session_paths, summaries
from semdec_tui.terminal.lines import Line, Piece, left, right
from semdec_tui.terminal.look import verdict_bar
from semdec_tui.text import count, one_line
from semdec_tui.tui.dialogs.dialog import Ask, ClosesOnce, Confirm
from semdec_tui.tui.dialogs.saving import change, tell
from semdec_tui.tui.widgets.bars import KeyBar, TopBar
from semdec_tui.tui.widgets.drawn import as_text, clip, clip_name
from semdec_tui.tui.widgets.fields import Field, plain

Opener = Callable[[SessionFile], None]
_BATCH_SECONDS = 0.5
_NAME, _TRIALS, _BAR = 24, 7, 10


class _Sessions(OptionList):
    BINDINGS = [Binding("enter", "select", "Replay", tooltip="Replay the session")]


class Browser(ClosesOnce[None]):
    AUTO_FOCUS = "OptionList"
    BINDINGS = [
        Binding("escape", "leave", "Back"),
        Binding("slash", "filter", "Filter", key_display="/", tooltip="Filter the list"),
        Binding("r,f2", "open('results')", "Results", tooltip="Open its tables and figures"),
        Binding("t", "title", "Title", tooltip="Give it a title"),
        Binding("c", "open('resume')", "Resume", tooltip="Go on live, with its models and tally"),
        Binding("delete,d", "delete", "Delete", tooltip="Delete the session, after asking"),
        Binding("down", "list", show=False),
    ]

    def __init__(self, workspace: Workspace, **openers: Opener) -> None:
        super().__init__()
        self._workspace, self._openers = workspace, openers
        self._included = paths.shipped_recordings()
        self._known: dict[Path, Summary] = {}
        self._listed: list[Summary | None] = []  # None is a heading
        self._unread = 0
        self._top_bar, self._heads, self._detail = TopBar(), Static(id="heads"), Static(id="detail")
        self._filter = Field("", "/ filters by title, sentence, model, date or name")
        self._menu = _Sessions(id="sessions")

    def compose(self) -> ComposeResult:
        yield from (self._top_bar, self._filter, self._heads, self._menu, self._detail)
        yield KeyBar("escape", "enter", "slash", "c", "r", "t", "d")

    def on_mount(self) -> None:
        self._read()

    def on_resize(self) -> None:
        self._fill()

    on_input_changed = on_resize

    def on_option_list_option_highlighted(self) -> None:
        if summary := self._summary:
            title = plain(summary.title or summary.path.name, "bold")
            about = plain(summary.damage or _detail(summary))
            self._detail.update(Text.assemble(title, "\n", about))

    def on_option_list_option_selected(self) -> None:
        self.action_open("replay")

    def action_filter(self) -> None:
        self.set_focus(self._filter)

    def action_list(self) -> None:
        self.set_focus(self._menu)

    on_input_submitted = action_list

    def action_leave(self) -> None:
        if self._filter.has_focus:
            self.action_list()
        else:
            self.dismiss()

    def action_open(self, purpose: str) -> None:
        if file := self._file():
            self._openers[purpose](file)

    def action_title(self) -> None:
        summary, file = self._summary, self._file()
        if not (summary and file):
            return

        def keep(title: str) -> None:
            change(self.app, self._workspace, file, partial(file.set_title, title))
            self._arrived([replace(summary, path=file.path, title=title or summary.title)], 0)

        self.app.push_screen(Ask("Title", file.path.name, file.session.title, keep))

    def action_delete(self) -> None:
        if not (summary := self._summary):
            return

        def delete(agreed: bool | None) -> None:
            try:
                if agreed:
                    self._workspace.delete(summary.path)
                    self._known.pop(summary.path, None)
                    self._fill()
            except SemdecError as error:
                tell(self.app, error, error=True)

        trials = count(summary.tally.n + summary.tally.no_verdict, "trial")
        text = f"{summary.title}\n{summary.path.name}, with {trials}. This cannot be undone."
        self.app.push_screen(Confirm("Delete", text, "Delete it"), delete)

    @property
    def _summary(self) -> Summary | None:
        return None if self._menu.highlighted is None else self._listed[self._menu.highlighted]

    def _file(self) -> SessionFile | None:
        try:
            return self._workspace.open(self._summary.path) if self._summary else None
        except SemdecError as error:
            tell(self.app, error, error=True)
            return None

    @work(thread=True)
    def _read(self) -> None:
        files, worker = session_paths(self._workspace.live.folder), get_current_worker()
        batch: list[Summary] = []
        due = time.monotonic() + _BATCH_SECONDS / 2
        for number, summary in enumerate(summaries(files), 1):
            batch.append(summary)
            if worker.is_cancelled:
                return
            if time.monotonic() > due:
                self.call_later(self._arrived, batch, len(files) - number)
                batch, due = [], time.monotonic() + _BATCH_SECONDS
        self.call_later(self._arrived, batch, 0)

    def _arrived(self, batch: list[Summary], unread: int) -> None:
        self._known |= {summary.path: summary for summary in batch}
        self._unread = unread
        self._fill()

    def _fill(self) -> None:
        moved = self._summary and (self._menu.highlighted or 0) > 1  # or it stays at the top
        before = self._summary.path if self._summary and moved else None
        words = self._filter.value.casefold().split()
        found = [each for each in self._known.values() if all(w in _searched(each) for w in words)]
        free = self.app.size.width - _NAME - _TRIALS - _BAR - 7
        titles, models = free - free * 2 // 5, free * 2 // 5
        heads = left("name", _NAME) + left("title", titles) + left("models", models)
        self._heads.update(f"{heads}{right('trials', _TRIALS)}  verdicts")
        self._listed, options = [], []
        for heading, group in self._groups(found).items():
            lines = (as_text(self._line(each, titles, models), self.app.theme) for each in group)
            if group:
                self._listed += [None, *group]
                options += [Option(heading, disabled=True), *map(Option, lines)]
        self._menu.set_options(options)
        places = {summary.path: n for n, summary in enumerate(self._listed) if summary}
        top = 1 if places else None
        self._menu.highlighted = next((n for p, n in places.items() if p == before), top)
        self._detail.update("" if places else "No session matches.")
        self.on_option_list_option_highlighted()
        reading = Piece(f"reading {self._unread} more…" if self._unread else "", "accent")
        parts = [
            Piece(count(len(places), "session")),
            reading,
            Piece(str(self._workspace.live.folder), "dim"),
        ]
        self._top_bar.say(Piece(" SESSIONS ", "on-accent"), parts, [])

    def _groups(self, found: list[Summary]) -> dict[str, list[Summary]]:
        own = [each for each in found if each.path not in self._included]
        included = [each for each in found if each.path in self._included]
        return {
            "Your sessions": sorted(own, key=lambda each: -each.created),
            "Included recordings": sorted(included, key=lambda e: self._included.index(e.path)),
        }

    def _line(self, summary: Summary, titles: int, models: int) -> Line:
        """It begins with the name by which the manual and the commands know the session."""
        name = Piece(left(clip_name(summary.path.stem, _NAME - 2), _NAME))
        if summary.damage:
            return [name, Piece("! damaged", "bold error")]
        tag = "" if summary.kind == Kind.RUN else f"{summary.kind} "
        if summary.gaps and not tag and summary.path not in self._included:
            tag = "unfinished "
        tally, room = summary.tally, titles - len(tag)
        more = f" +{len(summary.models) - 1}" if len(summary.models) > 1 else ""
        names = ", ".join(map(one_line, summary.models))
        if cell_len(names) >= models:
            names = clip_name(summary.models[0], models - len(more) - 1) + more
        return [
            name,
            Piece(tag, "warning" if summary.gaps else "recording"),
            Piece(left(clip(summary.title or "no trials", room - 2), room), "dim"),
            Piece(left(names, models)),
            Piece(right(f"{tally.n + tally.no_verdict:,}", _TRIALS) + "  "),
            *verdict_bar(tally, _BAR),
        ]


def _date(summary: Summary) -> str:
    return f"{datetime.fromtimestamp(max(0.0, summary.created)):%Y-%m-%d %H:%M}"


def _searched(summary: Summary) -> str:
    parts = summary.title, summary.kind, summary.path.name, _date(summary), *summary.models
    return " ".join([*parts, *summary.sentences]).casefold()


def _detail(summary: Summary) -> str:
    counts = summary.tally.summary
    gaps = f"; {count(summary.gaps, 'trial')} still to answer" if summary.gaps else ""
    chosen = ", in a selection" if summary.kind == Kind.SELECTION else ""
    return f"{counts}{chosen}{gaps} · {', '.join(summary.models)} · {_date(summary)}"
