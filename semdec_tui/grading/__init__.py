"""From a response to its verdict, with the evidence. Nothing here does I/O.

`reading` finds the clauses and numbers, `results` and `commitment` the result, `topic` and `reply`
an answer to the sentence, and `rival` weighs the two. `decide` applies the verdict rules.
"""

from semdec_tui.grading.decide import VERSION, grade
from semdec_tui.grading.follow_up import grade_follow_up
from semdec_tui.grading.steps import trace

__all__ = ["VERSION", "grade", "grade_follow_up", "trace"]
