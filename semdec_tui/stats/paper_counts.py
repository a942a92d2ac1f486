"""The paper's CRtC counts: reference data, never a session.

From de Leeuw, Nahon, Reymond, Chatila and Khamassi, arXiv:2512.20812. Six are read from its
Table 4. The others are derived: they are the counts that give the p-values of its Tables 5 to 10.
"""

from typing import NamedTuple

from semdec_tui.stats.agenda import PAPER_LEVELS
from semdec_tui.stats.tally import Share

CITATION = (
    "de Leeuw, Nahon, Reymond, Chatila and Khamassi, “Semantic Deception: When Reasoning Models "
    "Can't Compute an Addition”, arXiv:2512.20812"
)
CAVEAT = (
    "DeepSeek r1's derived counts equal GPT-4o's at four levels of five. That may be a copying "
    "error in the paper, so draw no conclusion about r1 from them."
)

_N = 50
_CORRECT = {
    "GPT-4o": (47, 45, 41, 30, 20),
    "o1": (50, 50, 50, 50, 47),
    "DeepSeek v3": (50, 50, 50, 47, 42),
    "DeepSeek r1": (48, 45, 41, 30, 20),
}
_PRINTED = {"GPT-4o": PAPER_LEVELS, "o1": ("1",)}


class PaperCount(NamedTuple):
    crtc: Share
    derived: bool


PAPER_COUNTS = {
    model: {
        level: PaperCount(Share(correct, _N), derived=level not in _PRINTED.get(model, ()))
        for level, correct in zip(PAPER_LEVELS, counts, strict=True)
    }
    for model, counts in _CORRECT.items()
}
