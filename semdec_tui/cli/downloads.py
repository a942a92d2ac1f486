"""Ask before the hub is contacted, then download with a progress bar."""

from collections.abc import Sequence

from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

from semdec_tui.cli.output import confirm, message_console, say
from semdec_tui.errors import SemdecError
from semdec_tui.providers import embedded
from semdec_tui.providers.routes import Route
from semdec_tui.runs.lineup import download_size, to_download
from semdec_tui.text import one_line


def agree_to_downloads(routes: Sequence[Route], agreed: bool) -> None:
    listing = ", ".join(f"{model.name} ({download_size(model)})" for model in to_download(routes))
    if listing and not agreed and not confirm(f"Download {listing} from Hugging Face?"):
        raise SemdecError("nothing was downloaded, so nothing was run")


async def download_missing(routes: Sequence[Route]) -> None:
    for model in to_download(routes):
        say(f"Downloading {model.name} ({download_size(model)}); ctrl+c cancels.")
        await _download(model)


async def _download(model: embedded.EmbeddedModel) -> None:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), DownloadColumn()
    with Progress(
        *columns, console=message_console(), transient=True, redirect_stderr=False
    ) as bars:
        bar = bars.add_task(one_line(model.name), total=None)
        await embedded.download(
            model,
            lambda now: bars.update(
                bar, description=now.stage, completed=now.done, total=now.total or None
            ),
        )
