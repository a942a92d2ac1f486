"""Check what a file holds against the type that is declared for it."""

import re
from typing import TypeVar

import msgspec

from semdec_tui.errors import SemdecError

T = TypeVar("T")

_WORDS = {"str": "text", "int": "a whole number", "float": "a number", "bool": "true or false"}
_WORDS |= {"array": "a list", "object": "a table", "datetime": "a date and time"}


def validated(value: object, kind: type[T], name: str = "") -> T:
    """The message names a key and never a value, which in the config may be a secret."""
    try:
        return msgspec.convert(value, kind, dec_hook=_made)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$")
        if missing := re.fullmatch(r"Object missing required field `(.+)`", cause):
            raise SemdecError(f"“{missing[1]}” is missing") from None
        name = name or re.sub(r"\[.*?]", "", place).strip(".`")
        key = f"“{name}”" if name else "it"
        wanted = re.match(r"Expected `(\w+)[^`]*`, got", cause)
        problem = (
            f"must be {_WORDS.get(wanted[1], wanted[1])}"
            if wanted
            else "has a value that is not allowed"
        )
        raise SemdecError(f"{key} {problem}") from None


def _made(kind: type, value: object) -> object:
    """For a type that msgspec does not know, such as Path."""
    return kind(value)
