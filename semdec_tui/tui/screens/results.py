"""The screen around a report: its sections as tabs, and the keys that change or save it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from anyio import to_thread
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding

from semdec_tui.experiment.session import Kind
from semdec_tui.experiment.trial import Trial
from semdec_tui.reports.build import build_report
from semdec_tui.reports.lines.report import overview_lines, section_lines
from semdec_tui.reports.report import Report, Section
from semdec_tui.stats.significance import Method
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.terminal.lines import Line, Link, Piece, paragraph
from semdec_tui.text import count
from semdec_tui.tui.dialogs.dialog import ClosesOnce
from semdec_tui.tui.dialogs.saving import save_page
from semdec_tui.tui.widgets.bars import KeyBar, TopBar
from semdec_tui.tui.widgets.drawn import Drawn, joined
from semdec_tui.tui.widgets.fields import Choice
from semdec_tui.tui.widgets.report import ReportView

_EMPTY = "There are no results yet. Run a sentence, and its tables and figures appear here."
_TEST_NAMES = {Method.FISHER: "Fisher's exact test", Method.PAPER: "the paper's test"}


class ResultsScreen(ClosesOnce[None]):
    AUTO_FOCUS = "ReportView"
    BINDINGS = [
        Binding("escape", "dismiss", "Back"),
        Binding("tab", "section(1)", "Section", tooltip="Show the next section"),
        Binding("shift+tab", "section(-1)", show=False, tooltip="Show the section before"),
        Binding("a", "analyse", "Full report", tooltip="Show every section, with its tests"),
        Binding("t", "switch_test", "Test", tooltip="Use Fisher's exact test, or the paper's"),
        Binding("p", "switch_paper", "Paper", tooltip="Show the paper's counts beside yours"),
        Binding("s", "save", "Save page", tooltip="Save a web page, with figures and answers"),
    ]

    def __init__(
        self, files: Sequence[SessionFile], open_trials: Callable[[str, list[Trial]], None]
    ) -> None:
        super().__init__()
        self._files, self._open_trials = files, open_trials
        self._method, self._with_paper = Method.FISHER, False
        self._in_full = False  # even for a handful of trials
        self._key_bar = KeyBar("escape")
        self.report: Report | None = None
        self._sections: dict[str, Section] = {}
        self._top_bar, self._tabs = TopBar(), Choice(["Counting…"], 0, self._turned)
        self._about = Drawn(self._describe, id="standing")
        self._view = ReportView(self._lines, self._about.redraw, self._open)

    def compose(self) -> ComposeResult:
        yield from (self._top_bar, self._tabs, self._view, self._about)
        yield self._key_bar

    def on_mount(self) -> None:
        self._tabs.can_focus = False  # the arrow keys belong to the report

    def on_screen_resume(self) -> None:
        self._analyse()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "analyse":
            return self._counts_alone
        if action == "section":
            return len(self._sections) > 1
        return action != "save" or bool(self._sections)

    @property
    def _counts_alone(self) -> bool:
        return self.report is not None and self.report.is_handful and not self._in_full

    def action_analyse(self) -> None:
        self._in_full = True
        self._analyse(go_to="Findings")

    def action_section(self, step: int) -> None:
        self._tabs.action_turn(step)

    def action_switch_test(self) -> None:
        self._method = Method.PAPER if self._method is Method.FISHER else Method.FISHER
        self._in_full = True
        self._analyse(go_to="Tests")

    def action_switch_paper(self) -> None:
        self._with_paper = not self._with_paper
        self._in_full = True
        self._analyse(go_to="Paper" if self._with_paper else "")

    def action_save(self) -> None:
        from semdec_tui.reports.files import render

        if self.report:
            save_page(self.app, "report", partial(render, self.report, "html"))

    @work(exclusive=True)
    async def _analyse(self, go_to: str = "") -> None:
        sessions, paths = [f.session.snapshot() for f in self._files], [f.path for f in self._files]
        build = partial(build_report, sessions, self._method, with_paper=self._with_paper)
        report = self.report = await to_thread.run_sync(partial(build, files=paths))
        kinds = {session.kind.upper() for session in sessions if session.kind is not Kind.RUN}
        about = [Piece(" ".join(sorted(kinds)), "bold warning"), Piece(report.title, "bold")]
        if self._counts_alone:
            parts, end, keys = [report.counts_alone], "counts alone", "a"
        else:
            # At first the main sections are shown while the others are worked out.
            parts = [report] if self._sections else [report.brief, report]
            end, keys = _TEST_NAMES[self._method], "tp"
        self._top_bar.say(Piece(" RESULTS ", "on-accent"), about, [Piece(f"{end} ", "dim")])
        self._key_bar.offer("escape", "enter", "tab", "s", *keys)
        for part in parts:
            sections = await to_thread.run_sync(getattr, part, "sections")
            self._sections = {s.title: s for s in sorted(sections, key=lambda s: not s.default)}
            before, titles = self._tabs.value, list(self._sections) or [""]
            wanted = next(title for title in (go_to, before, *titles) if title in titles)
            self._tabs.words, self._tabs.place = titles, titles.index(wanted)
            self._tabs.display = len(titles) > 1 or not self._counts_alone
            self._tabs.redraw()
            self._view.show(keep_place=wanted == before)
        self.refresh_bindings()

    def _turned(self) -> None:
        self._view.show(keep_place=False)

    def _lines(self, width: int) -> Iterator[Line]:
        if not self._tabs.value:
            yield from paragraph(_EMPTY, width, "dim")
        elif self.report and self._sections:
            yield from [] if self._tabs.place else [*overview_lines(self.report, width), []]
            yield from section_lines(self._sections[self._tabs.value], width)

    def _describe(self, width: int, height: int) -> list[Line]:
        link = self._view.link
        about = f"{count(len(link.group.trials), 'answer')}: {link.title}" if link else ""
        return [joined([Piece(about)], width)]

    def _open(self, link: Link) -> None:
        self._open_trials(link.title, list(link.group.trials))
