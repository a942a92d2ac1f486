import pytest

from semdec_tui.providers.embedded import Servers
from tests.providers.embedded.hub import hub
from tests.providers.embedded.real import real_135m

__all__ = ["hub", "real_135m"]


@pytest.fixture
async def servers(anyio_backend):
    servers = Servers()
    yield servers
    await servers.aclose()
