"""A model, as a session records it and as the user's config names it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from semdec_tui.experiment.digest import digest


@dataclass(frozen=True)
class Model:
    """Safe to store and show: it holds no key, header or URL credential."""

    name: str  # as shown and reported
    requested: str = ""  # the `model` of the request
    provider: str = ""  # empty for a bare URL or an imported response
    url: str = ""  # only where the user gave one
    params: Mapping[str, Any] = field(default_factory=dict, hash=False)  # those the user set

    @cached_property
    def key(self) -> str:
        """Equal for models whose trials may be pooled. The URL is transport, so no part of it."""
        return digest(self.name, self.requested, self.provider, self.params)

    @cached_property
    def id(self) -> str:
        return digest(self.key, self.url)


@dataclass(frozen=True)
class Alias:
    """An entry of the user's config."""

    model: str
    provider: str = ""
    url: str = ""
    key_variable: str = ""
    api: str = ""  # "chat" or "responses"; empty leaves the choice to the provider's table
    params: Mapping[str, Any] = field(default_factory=dict, hash=False)  # may hold `extra_body`
    headers: Mapping[str, str] = field(default_factory=dict, hash=False)
    price: tuple[float, float] | None = None  # dollars for a million tokens read, and written
