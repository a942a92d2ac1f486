"""From a response to its verdict, with the evidence. Nothing here does I/O.

The steps, one module each:

    plain       drop the markup
    reading     cut the text into clauses, and find its numbers (`numbers`, `symbols`)
    results     say which numbers are given as results
    commitment  pick the last result that the response commits to
    topic       say what each clause is about
    reply       detect an answer to the sentence
    rival       weigh that answer against the result
    decide      apply the verdict rules
    steps       say which step slipped, and what the reasoning did

`cues` holds the vocabulary that they share.
"""

from semdec_tui.grading.decide import VERSION, grade
from semdec_tui.grading.steps import trace

__all__ = ["VERSION", "grade", "trace"]
