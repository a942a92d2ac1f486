"""Keys that were typed in the app. They are held in memory alone, each for one server."""

import re
from typing import NamedTuple

from semdec_tui.errors import SemdecError
from semdec_tui.providers.catalog import PROVIDERS

_PREFIXES = {each.key_prefix: each.name for each in PROVIDERS.values() if each.key_prefix}
_PREFIXED = re.compile(rf"(?:{'|'.join(_PREFIXES)}|\bsk-|\bhf_)[\w.-]{{6,}}")
_LONG_RUN = re.compile(r"[A-Za-z\d]{20,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}")
# What is copied along with a key from a shell's profile, a .env file or a header.
_WRAPPING = re.compile(r"(?:export |set )?(?:\$env:)?[A-Z_]*(?:KEY|TOKEN) ?= ?|Bearer ")


class KeyPlace(NamedTuple):
    """Where a typed key stands in."""

    url: str
    variable: str  # two aliases may reach one server with two accounts


_typed: dict[KeyPlace, str] = {}


def typed_key(place: KeyPlace) -> str:
    return _typed.get(place, "")


def typed_keys() -> list[str]:
    return list(_typed.values())


def keep_key(place: KeyPlace, pasted: str) -> None:
    if not (key := _unwrapped(pasted)):
        raise SemdecError("paste the key first")
    if not is_sendable(key):
        raise SemdecError("that holds a space or a character that no key has: paste it again")
    _typed[place] = key


def forget_keys() -> None:
    _typed.clear()


def is_sendable(key: str) -> bool:
    return re.fullmatch(r"[!-~]*", key) is not None


def key_in(text: str) -> str:
    """The part of a text that looks like a key, if any does."""
    bare = _unwrapped(text)
    if _WRAPPING.match(text.strip()):
        return bare
    if prefixed := _PREFIXED.search(bare):
        return prefixed[0]
    words = (word for word in bare.split() if "/" not in word)  # which a model's name has
    return next((word for word in words if any(map(_is_random, _LONG_RUN.findall(word)))), "")


def _is_random(run: str) -> bool:
    is_plain_word = run.isalpha() and (run.islower() or run.isupper() or run.istitle())
    return not is_plain_word


def likely_provider(key: str) -> str:
    """Whose key it is, where its start says so."""
    return next((name for prefix, name in _PREFIXES.items() if key.startswith(prefix)), "")


def _unwrapped(pasted: str) -> str:
    text = pasted.strip(" \t\r\n\u00a0\u200b\ufeff")
    if wrapping := _WRAPPING.match(text):
        text = text[wrapping.end() :]
    return text.strip("\"'“”")
