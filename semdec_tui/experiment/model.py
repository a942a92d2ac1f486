"""A model: as the user names it, as a session records it, and as the config describes it."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from semdec_tui.experiment.digest import digest
from semdec_tui.experiment.settings import (
    KEY,
    LIMITS,
    Settings,
    as_typed,
    flat,
    is_about_thinking,
    merged,
    read_settings,
    split_list,
    thinking_in,
)
from semdec_tui.experiment.spellings import Spellings, asked_for, spellings

EMBEDDED_PROVIDER = "local"
THINKING_SUFFIX = "-thinking"  # after an embedded model's name, it stands for thinking=on

_LOOPBACK = re.compile(r"(?<=://)(localhost|\[::1\]|0\.0\.0\.0)(?=[:/]|$)")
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


class Reasoning(StrEnum):
    """What a provider does with a model's reasoning."""

    SHOWN = "shown"
    HIDDEN = "hidden"  # and counted among the answer's tokens
    COUNTED = "counted"  # in the usage. Any text is a summary, or only commentary
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Model:
    """Safe to store and show: it holds no key, header or URL credential."""

    name: str  # for display alone
    requested: str = ""  # the `model` of the request
    provider: str = ""  # empty for a bare URL or an imported response
    url: str = ""  # only where the user gave one
    params: Mapping[str, Any] = field(default_factory=dict, hash=False)  # those the user set
    base: str = field(default="", compare=False)  # its name, less whatever stands for a setting
    routing: str = ""  # a digest of any API, headers and URL query that the user chose for it
    # From the provider's row in the catalogue, so that a report needs only the session.
    reasoning: Reasoning = field(default=Reasoning.UNKNOWN, compare=False)
    seed_name: str = field(default="seed", compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "base", self.base or self.name)

    @cached_property
    def key(self) -> str:
        """Its identity: equal for models that are sent the same, whatever they are called."""
        return digest(self.provider, self.server, self.routing, self.served, self.as_sent)

    @cached_property
    def base_key(self) -> str:
        """Equal for models that differ only in their settings."""
        return replace(self, params={}).key

    @cached_property
    def id(self) -> str:
        """What the records of a session call it. It never changes, since files hold it."""
        return digest(digest(self.name, self.requested, self.provider, self.params), self.url)

    @property
    def is_embedded(self) -> bool:
        return self.provider == EMBEDDED_PROVIDER

    @property
    def served(self) -> str:
        """The model that answers. Earlier sessions hold an embedded one's name as it was typed."""
        if self.is_embedded and not self.requested.lower().endswith(".gguf"):
            return self.requested.lower().removesuffix(THINKING_SUFFIX)
        return self.requested or self.name

    @property
    def full_name(self) -> str:
        return f"{self.provider}/{self.served}" if self.provider else self.served

    @property
    def server(self) -> str:
        """Its URL, with one spelling for this computer. Empty for its provider's usual one."""
        return _LOOPBACK.sub("127.0.0.1", self.url.lower())

    @property
    def spellings(self) -> Spellings:
        """What is sent for each value of `thinking` that it can be asked for."""
        return spellings(self.provider, self.requested)

    @property
    def spelled_params(self) -> dict[str, Any]:
        """Its parameters but for `extra_body`, with `thinking` in the provider's spelling."""
        params = {key: value for key, value in self.params.items() if key != "extra_body"}
        if spelling := self.spellings.get(asked_for(params)):
            del params["thinking"]
            return merged(params, spelling)
        return params

    @cached_property
    def as_sent(self) -> dict[str, Any]:
        """Its parameters in one form, however they were written."""
        extra = self.params.get("extra_body")
        params = merged(self.spelled_params, extra if isinstance(extra, Mapping) else {})
        return {"max_tokens" if k in LIMITS else k: _one_form(v) for k, v in params.items()}

    @cached_property
    def thinking(self) -> str:
        """What it was asked for: on, off or an effort. Empty where it was left to the model."""
        if word := asked_for(self.params):
            return word
        sent = flat(self.as_sent).items()
        words = [word for word, own in self.spellings.items() if flat(own).items() <= sent]
        return max(words, key=self._exactness, default="") or thinking_in(self.as_sent)

    @cached_property
    def settings(self) -> dict[str, str]:
        """As text, with all that is about thinking under that one word."""
        spelled = flat(self.spellings.get(self.thinking, {}))
        others = {
            key: value
            for key, value in flat(self.as_sent).items()
            if key not in spelled and not is_about_thinking(key)
        }
        return {"thinking": self.thinking, **others} if self.thinking else others

    def _exactness(self, word: str) -> tuple[int, bool]:
        """A level says more than `on`, which may be sent in the same way."""
        return len(flat(self.spellings[word])), word != "on"


def _one_form(value: Any) -> Any:
    """A server reads 1.0 as 1."""
    if isinstance(value, Mapping):
        return {key: _one_form(each) for key, each in value.items()}
    return int(value) if isinstance(value, float) and value.is_integer() else value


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
