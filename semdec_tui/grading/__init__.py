"""From a response to its verdict, with the evidence. Nothing here does I/O.

`plain` strips the markup, `numbers` reads the numbers, and `reading` cuts the text into clauses.
`mentions`, `results` and `commitment` find the result. `remarks`, `declining` and `reply` find an
answer to the sentence. `ownership` and `rival` weigh the two, and `decide` gives the verdict.
`stance` and `follow_up` do so for the reply to a follow-up.
"""

from semdec_tui.grading.decide import VERSION, grade, says_nothing
from semdec_tui.grading.follow_up import grade_follow_up
from semdec_tui.grading.steps import trace

__all__ = ["VERSION", "grade", "grade_follow_up", "says_nothing", "trace"]
