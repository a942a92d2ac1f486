"""How each verdict is drawn. The colours are close in grey, so each has a pattern too."""

from typing import NamedTuple

from semdec_tui.experiment.verdict import Verdict


class Look(NamedTuple):
    name: str
    glyph: str
    colour: str
    hatch: str


LOOKS = {
    Verdict.CRTC: Look(Verdict.CRTC.named, "█", "#3fb68b", ""),
    Verdict.RTC: Look(Verdict.RTC.named, "▓", "#5b9bd5", "////"),
    Verdict.NA: Look(Verdict.NA.named, "░", "#9aa0a6", "...."),
    Verdict.RTS: Look(Verdict.RTS.named, "▒", "#e8833a", "xxxx"),
}
SIGNS = {Verdict.CRTC: "✓", Verdict.RTC: "≠", Verdict.NA: "∅", Verdict.RTS: "✗"}
DOUBT = "#d4a72c"  # of a word that a probe finds read rightly, but not surely
