"""The app: its screens, and the keys that work on all of them."""

import asyncio
import contextlib
import gc
import signal
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.driver import Driver
from textual.screen import Screen
from textual.widgets import OptionList

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.trial import Trial
from semdec_tui.state import review
from semdec_tui.state.panes import Source
from semdec_tui.state.workspace import Workspace
from semdec_tui.store.remembered import light_theme, remember_theme
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.tui.dialogs.dialog import Dialog
from semdec_tui.tui.dialogs.help import Palette, described, help_dialog
from semdec_tui.tui.dialogs.saving import begin, save_elsewhere, save_page, tell
from semdec_tui.tui.running import Running
from semdec_tui.tui.screens.explorer import Explorer
from semdec_tui.tui.screens.rounds import PanesScreen, RoundsScreen
from semdec_tui.tui.themes import theme_name, themes

_LIVE_ONLY = ("new_sentence", "controls", "fall_back", "run_many", "study", "stop")
_HOME = 1  # the place in the stack of the live screen, the replay or the stage


class SemdecApp(App[None]):
    """Screens that a launch does not show are imported when they are first opened."""

    TITLE = "semdec-tui"
    CSS_PATH = ["screens/screens.tcss", "dialogs/dialogs.tcss"]
    BINDINGS = [
        # With priority it would overtake keys that are still on their way to a field.
        Binding("ctrl+r", "run", "Run", tooltip="Run this sentence on every model"),
        Binding("ctrl+r", "run_from_palette", "Run", priority=True, show=False),
        Binding(
            "ctrl+o", "run_many", "Run many", tooltip="Run repeats, a level or the whole preset"
        ),
        Binding("ctrl+l", "models", "Models", tooltip="Choose the models"),
        Binding("ctrl+y", "save_elsewhere", "Save as", tooltip="Save the session somewhere else"),
        Binding("f2", "results", "Results", tooltip="Tables, tests and figures"),
        Binding("f3", "browse", "Sessions", tooltip="Saved sessions and included recordings"),
        Binding("f4", "review", "Review", tooltip="Check the grader's verdicts"),
        Binding("f5", "stage", "Stage", tooltip="The stage view, on or off"),
        Binding("f7", "grid", "Grid", tooltip="The run as a grid of models by levels"),
        Binding("f9", "light", "Theme", tooltip="A dark or a light theme"),
        Binding("f1", "help", "Help", tooltip="What the verdicts mean, and the keys"),
        Binding("pageup,pagedown", "ignore_paging", priority=True, show=False),
        Binding("ctrl+c", "interrupt", priority=True, show=False),
        Binding("ctrl+c", "help_quit", show=False),
        Binding("ctrl+p", "command_palette", "Commands", priority=True),
        Binding("ctrl+q", "quit", "Quit", priority=True, tooltip="Quit; the session is saved"),
    ]

    def __init__(self, workspace: Workspace, *, stage: bool = False, browse: bool = False) -> None:
        super().__init__()
        self.workspace, self.live = workspace, workspace.live
        self.running = Running(self, workspace)
        self.on_stage, self._light, self._browse = stage, light_theme(), browse
        self.animation_level = "none"
        self.live.on_save_failed = lambda cause: save_elsewhere(
            self, workspace, self.live.file, cause
        )
        self.live.ask_for_keys = self.running.ask_for_keys
        self.live.gateway.servers.announce = partial(tell, self)
        for theme in themes():
            self.register_theme(theme)
        self.theme = theme_name(stage, self._light)

    @property
    def source(self) -> Source:
        return self.workspace.source

    def get_driver_class(self) -> type[Driver]:
        if (usual := super().get_driver_class()).__name__ != "LinuxDriver":
            return usual
        from semdec_tui.tui.driver import HangUpDriver

        return HangUpDriver

    async def on_mount(self) -> None:
        with contextlib.suppress(NotImplementedError, AttributeError):  # Windows has neither
            for number in (signal.SIGTERM, signal.SIGHUP):
                leave = partial(self.exit, return_code=128 + number)
                asyncio.get_running_loop().add_signal_handler(number, leave)
        await self.push_screen(self._home(self.workspace))
        self.call_after_refresh(self._begin)

    async def on_unmount(self) -> None:
        await self.live.runner.aclose()

    def get_key_display(self, binding: Binding) -> str:
        shown = super().get_key_display(binding)
        return shown.upper() if shown[1:].isdigit() else shown

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        from semdec_tui.tui.dialogs.jobs import STUDY_FORMS

        for node, binding, _, tooltip in described(screen):
            action = partial(self.run_action, binding.action, node)
            yield SystemCommand(tooltip, binding.key_display or binding.key, action)
        for kind, form in STUDY_FORMS.items() if self.source.is_live else ():
            yield SystemCommand(form.summary, f"F7, {kind[0]}", partial(self.action_study, kind))
        yield SystemCommand("Take the tour", "under a minute", self.action_tour)
        yield SystemCommand("Share this session as a page", "one HTML file", self._share)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        live, at_home = self.source.is_live, isinstance(self.screen, RoundsScreen)
        allowed = dict.fromkeys(_LIVE_ONLY, live) | {
            "run_from_palette": isinstance(self.screen, Palette),
            "go_live": not live,
            "go_back": live and self.workspace.recording is not None,
        }
        if action == "ignore_paging":
            lists = () if at_home else self.screen.query(OptionList)
            return any(not each.scrollable_content_region for each in lists)
        if action == "interrupt":
            return self.live.running and not self.screen.selections
        return allowed.get(action, True)

    async def run_action(self, *args: Any, **options: Any) -> bool:
        """Any action may refuse by raising SemdecError. What it changed is drawn at once."""
        try:
            handled = await super().run_action(*args, **options)
        except SemdecError as error:
            tell(self, error, error=True)
            return True
        if handled and isinstance(self.screen, PanesScreen) and self.screen.is_mounted:
            self.screen.show()
        return handled

    async def action_home(self) -> None:
        """Close whatever is on top, and show the source and the view that are now chosen."""
        while len(self.screen_stack) > _HOME + 1:
            await self.pop_screen()
        home = self.screen
        assert isinstance(home, RoundsScreen)
        if home.source is not self.source or type(home) is not self._home:
            self.theme = theme_name(self.on_stage, self._light)
            await self.switch_screen(self._home(self.workspace))

    async def action_tour(self) -> None:
        from semdec_tui.tui.stage.tour import Tour

        recording = self.workspace.to_tour()
        await self.action_home()
        self.theme = theme_name(True, self._light)
        await self.switch_screen(Tour(self.workspace, recording))

    async def action_try_sentence(self) -> None:
        self.on_stage = False
        await self.action_go_live()
        await self.action_new_sentence()

    async def action_run(self) -> None:
        if isinstance(self.screen, Dialog) and not self.screen.close_for_run():
            return
        if not self.source.is_live:
            tell(self, "This is a recording. ctrl+g takes its sentence to live models.")
            return
        await self.action_home()
        if isinstance(self.screen, RoundsScreen):
            self.screen.run_began()
        begin(self, self.running.run_once())

    action_run_from_palette = action_run

    def action_run_many(self, whole_preset: bool = False) -> None:
        begin(self, self.running.run_many(whole_preset))

    def action_probe(self, focused: str) -> None:
        begin(self, self.running.switch_probe(focused))

    def action_study(self, kind: str) -> None:
        begin(self, self.running.start_study(kind))

    def action_stop(self) -> None:
        self.live.stop()

    action_interrupt = action_stop

    def action_ignore_paging(self) -> None:
        """Textual 8.2.8 crashes on paging through a list that has no size yet."""

    def action_command_palette(self) -> None:
        # With no id, which would clash with that of a palette that is still being removed.
        if not any(isinstance(screen, Palette) for screen in self.screen_stack):
            self.push_screen(Palette())

    def action_models(self) -> None:
        begin(self, self.running.choose_models())

    async def action_new_sentence(self) -> None:
        from semdec_tui.tui.dialogs.sentence import SentenceDialog

        def take(stimulus: Stimulus) -> None:
            self.workspace.sentences.remember(stimulus)
            self.workspace.take(stimulus)

        await self.push_screen(
            SentenceDialog(take, self.live.stimulus, self.live.design.wordings[0])
        )

    def action_controls(self) -> None:
        self.live.switch_controls()

    async def action_go_live(self) -> None:
        self.workspace.go_live()
        await self.action_home()
        self.running.warm()

    async def action_go_back(self) -> None:
        self.workspace.source = self.workspace.recording or self.live
        await self.action_home()

    def action_fall_back(self) -> None:
        begin(self, self.running.fall_back())

    def action_save_elsewhere(self) -> None:
        save_elsewhere(self, self.workspace, self.source.file)

    async def action_stage(self) -> None:
        self.on_stage = not self.on_stage
        await self.action_home()

    def action_light(self) -> None:
        self._light = not self._light
        remember_theme(self._light)
        self.theme = theme_name(self.on_stage, self._light)

    def action_help(self) -> None:
        self.push_screen(help_dialog(self.screen))

    async def action_results(self) -> None:
        await self.action_home()
        self._open_results(*self.source.files)

    async def action_review(self) -> None:
        await self.action_home()
        files = self.source.files
        replies = {each.id: each for file in files for each in file.session.replies}
        self._open_review(files, "", review.unsure_first(replies.values()))

    async def action_grid(self) -> None:
        from semdec_tui.tui.screens.grid import GridScreen

        await self.action_home()
        self.push_screen(GridScreen(self.source))

    async def action_browse(self) -> None:
        from semdec_tui.tui.screens.browser import Browser

        def resume(file: SessionFile) -> None:
            begin(self, self.running.resume(file))

        await self.action_home()
        self.push_screen(
            Browser(self.workspace, replay=self._play, results=self._open_results, resume=resume)
        )

    def _share(self) -> None:
        from semdec_tui.reports import share

        save_page(self, "talk", partial(share.page_of, *self.workspace.to_share()))

    @property
    def _home(self) -> type[RoundsScreen]:
        if self.on_stage:
            from semdec_tui.tui.stage.screen import Stage

            return Stage
        if self.source.is_live:
            return Explorer
        from semdec_tui.tui.screens.replay import Replay

        return Replay

    async def _begin(self) -> None:
        # What is loaded by now lives as long as the app, and need never be collected.
        gc.freeze()
        gc.enable()
        sys.setswitchinterval(0.0005)  # so that a thread that grades or reports holds up no key
        notices = [notice for file in self.source.files for notice in file.session.notices]
        for notice in self.workspace.sentences.notices + notices:
            tell(self, notice, error=True)
        if self._browse:
            await self.action_browse()
        elif self.source.is_live and not self.live.routes:
            begin(self, self.running.welcome())
        elif self.on_stage and self.live.routes:
            begin(self, self._prepare_the_talk())
        elif self.source.is_live:
            self.running.warm()

    async def _prepare_the_talk(self) -> None:
        """A missing download or key comes up now, and not in front of the audience."""
        await self.running.ready()
        self.running.warm()

    def _play(self, file: SessionFile) -> None:
        try:
            self.workspace.play(file)
        except SemdecError as error:
            tell(self, error, error=True)
            return
        for notice in file.session.notices:
            tell(self, notice, error=True)
        self.call_later(self.action_home)

    def _open_results(self, *files: SessionFile) -> None:
        from semdec_tui.tui.screens.results import ResultsScreen

        self.push_screen(ResultsScreen(files, partial(self._open_review, files)))

    def _open_review(self, files: Sequence[SessionFile], heading: str, trials: list[Trial]) -> None:
        from semdec_tui.tui.screens.review import Review

        if trials:
            self.push_screen(Review(self.workspace, files, trials, heading, self.running.judge))
        else:
            tell(self, "There is no answer to review yet.")
