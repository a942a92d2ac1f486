"""The calculation that a sentence spells: terms joined by +, - and ×, with the usual precedence."""

import math
import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from semdec_tui.errors import SemdecError
from semdec_tui.text import one_line

MAX_TOKENS = 200
MAX_GLYPHS = MAX_TOKENS + 1  # with a closing mark
SIGNS = "+-×"
_TYPED_SIGNS = str.maketrans(dict.fromkeys("*xX·✕", "×") | dict.fromkeys("−–‐", "-"))


class Operation(StrEnum):
    ADD = "add"
    SUBTRACT = "subtract"
    MULTIPLY = "multiply"
    MIXED = "mixed"

    @classmethod
    def parse(cls, value: object) -> "Operation":
        try:
            return cls(str(value).strip().lower())
        except ValueError:
            shown = one_line(str(value), 20)
            raise SemdecError(f"unknown operation “{shown}”: use {', '.join(cls)}") from None

    @property
    def signs(self) -> str:
        return {"add": "+", "subtract": "-", "multiply": "×"}.get(self, SIGNS)

    @property
    def noun(self) -> str:
        nouns = {"add": "addition", "subtract": "subtraction", "multiply": "multiplication"}
        return nouns.get(self, "mixed calculation")


def plain_glyphs(text: str) -> str:
    """With no spaces, and each sign as we write it."""
    return "".join(unicodedata.normalize("NFKC", text).split()).translate(_TYPED_SIGNS)


@dataclass(frozen=True)
class Calculation:
    glyphs: str  # such as 34825+6071=

    @classmethod
    def parse(cls, text: str) -> "Calculation":
        """Spaces and the final `=` are optional, and `*` or `x` can stand for ×."""
        glyphs, shown = plain_glyphs(text).removesuffix("=") + "=", one_line(text, 40)
        if not re.fullmatch(r"[0-9]+(?:[-+×][0-9]+)+=", glyphs):
            cause = f"“{shown}” is not" if shown else "there must be"
            raise SemdecError(f"{cause} a calculation such as 34825+6071=, 912-34= or 12×34=")
        if len(glyphs) > MAX_GLYPHS:
            raise SemdecError(f"a calculation has at most {MAX_GLYPHS} digits and signs")
        if re.search(r"(?<![0-9])0", glyphs):
            raise SemdecError(f"a number in {shown} starts with 0")
        return cls(glyphs)

    @cached_property
    def terms(self) -> tuple[int, ...]:
        return tuple(map(int, re.findall(r"\d+", self.glyphs)))

    @cached_property
    def signs(self) -> str:
        """The one between each term and the next."""
        return re.sub(r"[\d=]", "", self.glyphs)

    @cached_property
    def operation(self) -> Operation:
        return next(each for each in Operation if set(self.signs) <= set(each.signs))

    @cached_property
    def result(self) -> int:
        products = re.findall(r"-?[\d×]+", self.glyphs)
        return sum(math.prod(map(int, product.split("×"))) for product in products)

    @property
    def spaced(self) -> str:
        """As people write it: `34825 + 6071 =`."""
        return " ".join(re.findall(r"\d+|\D", self.glyphs))

    def __str__(self) -> str:
        return self.glyphs
