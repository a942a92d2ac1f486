"""A model: as the user names it, as a session records it, and as the config describes it."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from semdec_tui.experiment.digest import digest
from semdec_tui.experiment.settings import (
    KEY,
    Settings,
    as_typed,
    merged,
    read_settings,
    split_list,
    thinking_in,
)

_BRACKETED = re.compile(rf"(.+?)\s*\(\s*({KEY}\s*=.*)\)", re.DOTALL)


@dataclass(frozen=True)
class ModelSpec:
    """A name, and the settings that belong to this model alone."""

    name: str
    params: Settings = field(default_factory=dict, hash=False)

    @classmethod
    def parse(cls, typed: str, known: Container[str] = ()) -> "ModelSpec":
        """From `NAME (KEY=VALUE, …)`. A known name is taken whole, whatever it looks like."""
        typed = typed.strip()
        found = typed not in known and _BRACKETED.fullmatch(typed)
        return cls(found[1], read_settings(split_list(found[2]))) if found else cls(typed)

    def under(self, settings: Settings) -> "ModelSpec":
        return ModelSpec(self.name, merged(self.params, settings))

    @property
    def label(self) -> str:
        return f"{self.name} ({as_typed(self.params)})" if self.params else self.name


@dataclass(frozen=True)
class Model:
    """Safe to store and show: it holds no key, header or URL credential."""

    name: str  # as shown and reported
    requested: str = ""  # the `model` of the request
    provider: str = ""  # empty for a bare URL or an imported response
    url: str = ""  # only where the user gave one
    params: Mapping[str, Any] = field(default_factory=dict, hash=False)  # those the user set
    base: str = field(default="", compare=False)  # its name, less whatever stands for a setting

    def __post_init__(self) -> None:
        object.__setattr__(self, "base", self.base or self.name)

    @property
    def thinking(self) -> str:
        """What it was asked for: on, off or an effort. Empty where it was left to the model."""
        return thinking_in(self.params)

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
