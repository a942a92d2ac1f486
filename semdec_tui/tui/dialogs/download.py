"""Agree to a download, and watch it. The hub hears nothing before the user agrees."""

from collections.abc import Iterable

from textual import work
from textual.widget import Widget
from textual.widgets import Button, ProgressBar

from semdec_tui.errors import SemdecError
from semdec_tui.providers import embedded
from semdec_tui.providers.routes import Route
from semdec_tui.runs import lineup
from semdec_tui.state.workspace import Workspace
from semdec_tui.tui.dialogs.dialog import Dialog, button, prose
from semdec_tui.tui.widgets.fields import plain


class DownloadDialog(Dialog[list[Route]]):
    """Gives the routes that are now ready, which differ if the hub refused one."""

    AUTO_FOCUS = "Button"
    BINDINGS = [("y", "download"), ("n", "close")]
    HINT = "enter agrees · esc cancels"
    DEFAULT_CSS = "DownloadDialog .question, DownloadDialog ProgressBar { margin-bottom: 1; }"

    def __init__(self, workspace: Workspace, routes: list[Route], may_swap: bool = True) -> None:
        super().__init__("Download")
        self._workspace, self._routes, self._may_swap = workspace, routes, may_swap
        self._text = prose("", "question")
        self._bar = ProgressBar(show_eta=False)
        self._agree = button("Download", "download", primary=True)
        self._cancel = button("Cancel", "close")

    def body(self) -> Iterable[Widget]:
        return self._text, self._bar

    def buttons(self) -> Iterable[Button]:
        return self._agree, self._cancel

    def on_mount(self) -> None:
        self._offer("Download {} from Hugging Face? After that, all of it works offline.")

    def action_download(self) -> None:
        if self._agree.display:
            self._set_downloading(True)
            self.set_focus(None)  # or a second enter would cancel
            self.explain("")
            self._download()

    def _offer(self, question: str) -> None:
        missing = lineup.to_download(self._routes)
        listing = " and ".join(f"{m.name} ({lineup.download_size(m)})" for m in missing)
        self._text.update(plain(question.format(listing or "the files already here")))
        self._set_downloading(False)
        self._agree.focus()

    def _set_downloading(self, downloading: bool) -> None:
        self._agree.display, self._bar.display = not downloading, downloading
        self.query_one("#dialog").border_subtitle = "esc cancels" if downloading else self.HINT

    @work(exclusive=True)
    async def _download(self) -> None:
        for model in lineup.to_download(self._routes):

            def show(now: embedded.DownloadProgress, name: str = model.name) -> None:
                size = f": {now.done / 1e6:,.0f} of {now.total / 1e6:,.0f} MB" if now.total else "…"
                self._text.update(plain(f"{name}, {now.stage}{size}"))
                self._bar.update(total=now.total or None, progress=now.done)

            show(embedded.DownloadProgress("contacting the hub", 0, 0))
            try:
                await embedded.download(model, show)
            except SemdecError as error:
                self.explain(error)
                swapped = self._routes
                if isinstance(error, embedded.HubRefused) and self._may_swap:
                    settings = self._workspace.live.design.settings
                    swapped = lineup.with_smollm2_for(model, self._routes, settings)
                same, self._routes = swapped == self._routes, swapped
                self._agree.label = "Try again" if same else "Use SmolLM2"
                self._offer("Try {} again?" if same else "Use SmolLM2 instead, with {}?")
                return
        self.pop_until_active()
        self.call_later(self.finish, self._routes)
