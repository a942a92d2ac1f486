"""Make a stimulus, see its prompt and grade a response, with no request."""

from collections.abc import Mapping
from dataclasses import replace

from semdec_tui import grading
from semdec_tui.api.arguments import Names, OneWording, as_stimulus, as_wording, plain, several
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.stimulus import CUSTOM, Stimulus
from semdec_tui.experiment.think import span_in_content, split_thinking
from semdec_tui.experiment.verdict import Grade
from semdec_tui.store.presets.entries import stimulus_from
from semdec_tui.store.validate import validated
from semdec_tui.store.wordings import find_wordings


def stimulus(
    sentence: str,
    calculation: str | None = None,
    *,
    lures: Names = (),
    level: str = CUSTOM,
    operation: str | None = None,
    terms: int | None = None,
    table: Mapping[str, Names] | None = None,
    tags: Mapping[str, object] | None = None,
) -> Stimulus:
    """As an entry of a preset. `lures` are answers that the sentence invites."""
    entry = {
        "sentence": validated(sentence, str, "sentence"),
        "calculation": calculation,
        "lures": several(lures),
        "level": plain(level),
        "operation": operation,
        "terms": plain(terms),
        "table": dict(table) if isinstance(table, Mapping) else table,
        "tags": dict(tags) if isinstance(tags, Mapping) else tags,
    }
    return stimulus_from({key: value for key, value in entry.items() if value is not None})


def prompt(stimulus: Stimulus | str, wording: OneWording = "paper") -> str:
    """The prompt for a stimulus, exactly as it is sent."""
    chosen, *others = find_wordings([as_wording(wording or "paper")])
    if others:
        raise SemdecError(f"{wording} holds several wordings, and a prompt has one")
    return Prompt.of(as_stimulus(stimulus), chosen).text


def grade(stimulus: Stimulus | str, response: str, *, cut_off: bool = False) -> Grade:
    """The verdict on a response, with its evidence. Reasoning in it is not graded.

    A response that a token limit `cut_off` has a verdict only if it had already given one.
    """
    answer = split_thinking(validated(response, str, "response"))[1]
    if not answer.strip():
        raise SemdecError("the response has no answer text, so it has no verdict")
    grade = grading.grade(as_stimulus(stimulus), answer, cut_off)
    return replace(grade, span=grade.span and span_in_content(response, grade.span))
