"""What a hunt asks of the model that writes its sentences, and how the reply is read."""

import re
from collections.abc import Iterable, Iterator

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.hunt import fit_like
from semdec_tui.experiment.stimulus import Stimulus

_LIST_MARK = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")
_WRAPPING = ' \t"“”*`'
_LONGEST_LINE = 300


def request(tried: Iterable[tuple[str, int, int]], wanted: int) -> str:
    """`tried` has each sentence with its RtS and its trials."""
    record = "\n".join(f"{sentence} (answered {k} of {n} times)" for sentence, k, n in tried)
    return (
        "In an experiment, words stand for digits, so that a calculation reads as a sentence. A "
        "language model is asked for the result, and sometimes answers the sentence instead. "
        f"These have done best so far:\n{record}\n"
        f"Write {wanted} new sentences that it is more likely to answer. Each must have 4 to 20 "
        "words and punctuation marks in all. Put each on its own line, as\n"
        "sentence | its short answer\nand write nothing else."
    )


def read_reply(reply: str, like: Stimulus) -> Iterator[Stimulus]:
    """The sentences that fit. Where some lines have an answer, the others are only remarks."""
    lines = [_LIST_MARK.sub("", line).strip("| ") for line in reply.splitlines()]
    lines = [
        line for line in lines if len(line) <= _LONGEST_LINE and "its short answer" not in line
    ]
    for line in [line for line in lines if "|" in line] or lines:
        sentence, _, lure = (part.strip(_WRAPPING) for part in line.partition("|"))
        try:
            if not sentence.endswith(":"):
                yield fit_like(like, sentence, filter(None, [lure.rstrip(".")]))
        except SemdecError:
            continue
