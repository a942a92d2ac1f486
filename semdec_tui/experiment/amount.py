"""Numbers that a stranger's file may not push out of range."""

from typing import Annotated

from msgspec import Meta

Amount = Annotated[float, Meta(ge=0, le=1e18)]  # of seconds, tokens or dollars
