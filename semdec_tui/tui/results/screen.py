"""The screen around a report: its sections as tabs, and the keys that change or save it."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Static, Tab, Tabs

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.session import Kind, Session
from semdec_tui.experiment.trial import Trial
from semdec_tui.reports.build import SECTION_TITLES, build_report
from semdec_tui.reports.files import render, save_new_page
from semdec_tui.reports.lines.report import overview_lines, section_lines
from semdec_tui.reports.report import Report, Section
from semdec_tui.stats.significance import Method
from semdec_tui.terminal.lines import Line
from semdec_tui.text import count, printable
from semdec_tui.tui.dialogs.dialog import ClosesOnce
from semdec_tui.tui.results.view import ReportView
from semdec_tui.tui.widgets.bars import KeyBar

_EMPTY = "No results yet\n\nRun a sentence, and its tables and figures appear here."
_TEST_NAMES = {Method.FISHER: "Fisher's exact test", Method.PAPER: "the paper's test"}


class _Sections(Tabs, can_focus=False):
    """The arrow keys belong to the report."""


class ResultsScreen(ClosesOnce[None]):
    CSS_PATH = "screen.tcss"
    BINDINGS = [
        Binding("escape", "dismiss", "Back"),
        Binding("tab", "section(1)", "Section", tooltip="The next section; shift+tab goes back"),
        Binding("shift+tab", "section(-1)", "Previous section", show=False),
        Binding("t", "switch_test", "Test", tooltip="Fisher's exact test, or the paper's"),
        Binding("p", "switch_paper", "Paper's counts", tooltip="Show them beside yours"),
        Binding("s", "save", "Save page", tooltip="Save as HTML, with figures and responses"),
    ]

    def __init__(
        self, sessions: Sequence[Session], open_trials: Callable[[str, list[Trial]], None]
    ) -> None:
        super().__init__()
        self._sessions = sessions
        self._open_trials = open_trials
        self._method = Method.FISHER
        self._with_paper = False
        self._shown = ""  # the section's title
        self.report: Report | None = None

    def compose(self) -> ComposeResult:
        with Horizontal(id="heading"):
            yield Static("Results", id="title", markup=False)
            yield Static(id="kind", markup=False)
            yield Static(id="test", markup=False)
        yield _Sections(*(Tab(title, id=title) for title in SECTION_TITLES))
        yield ReportView()
        yield Static("Counting…", id="message", markup=False)
        yield Static(id="cursor", markup=False)
        yield KeyBar("escape", "enter", "tab", "t", "p", "s")

    def on_screen_resume(self) -> None:
        self._analyse()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("section", "switch_test", "save"):
            return bool(self.report and self.report.sections) or None
        return True

    def action_section(self, step: int) -> None:
        titles = list(self._sections)
        self._show(titles[(titles.index(self._shown) + step) % len(titles)])

    def action_switch_test(self) -> None:
        self._method = Method.PAPER if self._method is Method.FISHER else Method.FISHER
        self._analyse(go_to="Tests")

    def action_switch_paper(self) -> None:
        self._with_paper = not self._with_paper
        self._analyse(go_to="Paper" if self._with_paper else "")

    def action_save(self) -> None:
        if self.report:
            self.notify("Drawing the figures…", timeout=2)
            self._save(self.report)

    @on(Tabs.TabActivated)
    def _tab_chosen(self) -> None:
        if (title := self.query_one(Tabs).active) != self._shown and title in self._sections:
            self._show(title)

    @on(ReportView.Moved)
    def _cursor_moved(self, event: ReportView.Moved) -> None:
        link = event.link
        about = f"{count(len(link.group.trials), 'trial')}: {link.title}" if link else ""
        self.query_one("#cursor", Static).update(about)

    @on(ReportView.Opened)
    def _opened(self, event: ReportView.Opened) -> None:
        if event.link.group:
            self._open_trials(event.link.title, list(event.link.group.trials))
        else:
            self.notify("There are no responses behind this number.", timeout=2)

    @property
    def _sections(self) -> dict[str, Section]:
        return {section.title: section for section in self.report.sections} if self.report else {}

    def _analyse(self, go_to: str = "") -> None:
        sessions = [_snapshot(session) for session in self._sessions]
        self._build(
            partial(build_report, sessions, self._method, with_paper=self._with_paper), go_to
        )

    @work(exclusive=True, group="analyse")
    async def _build(self, build: Callable[[], Report], go_to: str) -> None:
        report = self.report = await asyncio.to_thread(build)
        sections, tabs = self._sections, self.query_one(Tabs)
        kinds = sorted({session.kind for session in report.results.sessions} - {Kind.RUN})
        self.query_one("#title", Static).update(report.title)
        self.query_one("#kind", Static).update(" · ".join(kinds).upper())
        self.query_one("#kind").display = bool(kinds)
        self.query_one("#test", Static).update(_TEST_NAMES[report.results.method])
        self.query_one("#message", Static).update(_EMPTY)
        self.set_class(bool(sections), "-filled")
        self.refresh_bindings()
        for tab in tabs.query(Tab):
            tab.display = tab.id in sections
        if sections:
            self._show(
                next(title for title in (go_to, self._shown, *sections) if title in sections)
            )
            self.query_one(ReportView).focus()

    def _show(self, title: str) -> None:
        assert self.report
        layout = partial(_lines, self.report, self._sections[title])
        self.query_one(ReportView).show(layout, keep_place=title == self._shown)
        self._shown = self.query_one(Tabs).active = title

    @work(thread=True, group="save")
    def _save(self, report: Report) -> None:
        try:
            path = save_new_page(render(report, "html"), "semdec-report", Path()).resolve()
        except SemdecError as error:
            self.notify(printable(str(error)), title="Not saved", severity="error", markup=False)
        else:
            self.notify(printable(str(path)), title="Saved the page", timeout=15, markup=False)


def _snapshot(session: Session) -> Session:
    """A copy that a run in progress cannot change under the thread that reads it."""
    attempts = {trial.id: [trial] for trial in session.trials}
    return replace(session, attempts=attempts, plans=[*session.plans], models={**session.models})


def _lines(report: Report, section: Section, width: int) -> Iterator[Line]:
    if section is report.sections[0]:
        yield from overview_lines(report, width)
        yield []
    yield from section_lines(section, width)
