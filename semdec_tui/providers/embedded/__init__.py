"""Models that run on this computer, on llama.cpp, in child processes."""

from semdec_tui.providers.embedded.catalog import CATALOG, EmbeddedModel, find
from semdec_tui.providers.embedded.downloads import DownloadProgress, HubRefused, download
from semdec_tui.providers.embedded.server import Endpoint
from semdec_tui.providers.embedded.servers import Servers

__all__ = [
    "CATALOG",
    "DownloadProgress",
    "EmbeddedModel",
    "Endpoint",
    "HubRefused",
    "Servers",
    "download",
    "find",
]
