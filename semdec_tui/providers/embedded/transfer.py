"""One file from the hub. Its own client cannot go on from where an earlier process stopped."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import httpx2
import huggingface_hub as hub

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.digest import digest

_PIECE = 512 * 1024
_TRIES = 5  # in a row with no progress
_SILENCE_SECONDS = 300


class HubFile(NamedTuple):
    url: str
    size: int
    path: Path  # named for the content, so that parts of two versions are never joined

    @classmethod
    def find(cls, repo: str, name: str, folder: Path) -> "HubFile":
        url = hub.hf_hub_url(repo, name)
        about = hub.get_hf_file_metadata(url)
        return cls(url, about.size or 0, folder / f"{digest(name, about.etag, about.size)}.part")

    @property
    def arrived(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def download(self, on_piece: Callable[[], None]) -> None:
        tries = 0
        while not (self.size and self.arrived == self.size):
            before = self.arrived
            try:
                self._go_on(on_piece)
            except httpx2.TransportError:
                tries = 1 if self.arrived > before else tries + 1
                if tries == _TRIES:
                    raise
                time.sleep(1)
                continue
            if self.size and self.arrived != self.size:
                raise SemdecError("a file arrived with another size than the hub gave for it")
            return

    def _go_on(self, on_piece: Callable[[], None]) -> None:
        headers = {"Accept-Encoding": "identity"}
        if token := hub.get_token():  # a redirect to another host drops it
            headers["Authorization"] = f"Bearer {token}"
        if self.size and self.arrived:
            headers["Range"] = f"bytes={self.arrived}-"
        with hub.get_session().stream(
            "GET", self.url, headers=headers, timeout=_SILENCE_SECONDS, follow_redirects=True
        ) as response:
            hub.hf_raise_for_status(response)
            with self.path.open("ab" if response.status_code == 206 else "wb", 0) as file:
                for piece in response.iter_bytes(_PIECE):
                    file.write(piece)
                    on_piece()
