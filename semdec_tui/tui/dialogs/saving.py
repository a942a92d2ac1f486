"""Changes to a session file, and what to do when the disk refuses one."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from anyio import to_thread
from textual.app import App

from semdec_tui.errors import SemdecError
from semdec_tui.state.workspace import Workspace
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.text import one_line
from semdec_tui.tui.dialogs.dialog import Ask


def tell(app: App[None], message: object, error: bool = False, seconds: float = 0) -> None:
    text = one_line(str(message))
    seconds = seconds or max(8 if error else 4, len(text) / 12)  # long enough to read
    app.notify(text, severity="error" if error else "information", timeout=seconds, markup=False)


def begin(app: App[None], work: Awaitable[object]) -> None:
    """In the background, where a refusal is told like that of any action."""

    async def reporting() -> None:
        try:
            await work
        except SemdecError as error:
            tell(app, error, error=True)

    app.run_worker(reporting())


def save_page(app: App[None], kind: str, render: Callable[[], str]) -> None:
    """Under a name that is free, so that no file is replaced."""
    from semdec_tui.reports.files import save_new_page

    async def save() -> None:
        page = await to_thread.run_sync(render)
        tell(app, f"Saved {save_new_page(page, f'semdec-{kind}', Path()).resolve()}", seconds=15)

    begin(app, save())


def change(
    app: App[None], workspace: Workspace, file: SessionFile, *edits: Callable[[], None]
) -> None:
    """An edit that the disk refuses still holds in memory, so the others go on."""
    refusal = ""

    def prepare() -> None:
        if workspace.before_change(file):
            tell(app, f"An included recording stays as it is. This is now your copy: {file.path}")

    for edit in (prepare, *edits):
        try:
            edit()
        except SemdecError as error:
            refusal = str(error)
    workspace.after_change(file)
    if refusal:
        app.call_later(save_elsewhere, app, workspace, file, refusal)


def save_elsewhere(
    app: App[None], workspace: Workspace, file: SessionFile, cause: str = ""
) -> None:
    def move(typed: str) -> None:
        try:
            path = Path(typed).expanduser()
            file.move_to(path / file.path.name if path.is_dir() else path)
        except (OSError, RuntimeError) as error:
            raise SemdecError(f"cannot save to {typed}: {error}") from error
        if file is workspace.live.file:
            workspace.live.save_error = ""
        tell(app, f"The session goes on in {file.path}")

    about = "Name a new file or a folder. All of the session goes there, and it goes on there."
    text = f"Not saved: {cause}. Nothing is lost yet.\n{about}" if cause else about
    app.push_screen(Ask("Save elsewhere", text, str(Path.home() / file.path.name), move))
