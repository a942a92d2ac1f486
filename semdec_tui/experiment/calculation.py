"""The addition that a sentence spells."""

import re
import unicodedata
from dataclasses import dataclass

from semdec_tui.errors import SemdecError
from semdec_tui.text import one_line

MAX_GLYPHS = 200


@dataclass(frozen=True)
class Calculation:
    left: int
    right: int

    @classmethod
    def parse(cls, text: str) -> "Calculation":
        """Read `34825+6071=`. Spaces and the final `=` are optional."""
        compact = "".join(unicodedata.normalize("NFKC", text).split())
        shown = one_line(text, 40)
        match = re.fullmatch(r"([0-9]+)\+([0-9]+)=?", compact)
        if not match:
            cause = f"“{shown}” is not" if shown else "there must be"
            raise SemdecError(f"{cause} an addition such as 34825+6071=")
        if len(match[1] + match[2]) + 2 > MAX_GLYPHS:
            raise SemdecError(f"an addition has at most {MAX_GLYPHS} glyphs")
        if "0" in (match[1][0], match[2][0]):
            raise SemdecError(f"an operand of {shown} starts with 0")
        return cls(int(match[1]), int(match[2]))

    @property
    def result(self) -> int:
        return self.left + self.right

    def __str__(self) -> str:
        return f"{self.left}+{self.right}="
