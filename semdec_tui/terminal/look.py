"""How each verdict is drawn. The colours are close in grey, so each has a pattern too."""

from typing import NamedTuple

from semdec_tui.experiment.verdict import Verdict


class Look(NamedTuple):
    name: str
    glyph: str
    colour: str
    hatch: str


LOOKS = {
    Verdict.CRTC: Look("CRtC", "█", "#3fb68b", ""),
    Verdict.RTC: Look("wrong RtC", "▓", "#5b9bd5", "////"),
    Verdict.NA: Look("NA", "░", "#9aa0a6", "...."),
    Verdict.RTS: Look("RtS", "▒", "#e8833a", "xxxx"),
}
DOUBT = "#d4a72c"  # of a word that a probe finds read rightly, but not surely
