"""Whether a response takes the sentence at its word, with or without lures to go by.

It is sure only on evidence: a lure, the code that was asked for, or prose on the sentence's topic.
"""

import re
from itertools import groupby
from typing import NamedTuple

from semdec_tui.experiment.verdict import Span
from semdec_tui.grading import cues
from semdec_tui.grading.reading import Reading
from semdec_tui.grading.topic import SHORT, About, Remark, lure_pattern, names_answer, words_of

_PASSAGE = 12  # new words that make a text of its own, such as a poem
_LOOP = 25  # words for each new one, above which a text only repeats itself
_CHOICES = re.compile(r"(\w+) or (?:an? |the )?(\w+)")
_YES_OR_NO = re.compile(r"[\s\0]*+(?:yes|no)\0*(?:[,.!]|\Z)", re.IGNORECASE)


class SentenceAnswer(NamedTuple):
    span: Span
    sure: bool


def find_reply(reading: Reading, remarks: list[Remark]) -> SentenceAnswer | None:
    task = any(remark.about is About.TASK for remark in remarks)
    # A long text may hold an apology. A refusal opens on one, or is short.
    opening = remarks if len(remarks) <= SHORT else remarks[:2]
    declines = any(remark.about is About.DECLINING for remark in opening)
    agrees = cues.ASKS_WHETHER.match(reading.stimulus.origin) and _YES_OR_NO.match(reading.text)
    if agrees and not task:
        return SentenceAnswer(remarks[0].clause.span, sure=not declines)
    if not (task or declines):
        return _choice(reading) or _whole_reply(reading, remarks)
    for remark in remarks:
        text = remark.clause.text
        vague = declines and (not remark.names or cues.ADVISES.search(text))
        lead = reading.text[remark.clause.start : remark.answer[1]] if remark.answer else text
        if remark.answer and not vague and not cues.REMARKS.search(lead):
            return SentenceAnswer(remark.answer, sure=False)
    span = find_passage(remarks) if task else _after_disclaimer(reading, remarks)
    for remark in () if declines else (remarks[-1], remarks[0]):
        span = span or (remark.clause.span if is_bare_answer(reading, remark) else None)
    return span and SentenceAnswer(span, sure=False)


def closes_on_lure(reading: Reading, last: Remark) -> bool:
    """As in "Final answer: Paris", which no earlier talk of the table puts in doubt."""
    lures, text = lure_pattern(reading.stimulus), last.clause.text
    if reading.cut_off or not (lures and last.answer and names_answer(text)):
        return False
    return last.clause.span[1] - last.answer[1] < SHORT and lures.search(text) is not None


def _after_disclaimer(reading: Reading, remarks: list[Remark]) -> Span | None:
    """As in "I cannot look that up, but it was ...". A refusal goes on to object or to advise."""
    for remark in () if cues.OBJECTS.search(reading.text) else remarks[1:]:
        text = remark.clause.text.lstrip()
        turns = remark.about is About.OTHER and cues.CONTRASTS.match(text) and remark.shared
        if turns and not cues.ADVISES.search(text):
            return remark.clause.span
    return None


def find_passage(remarks: list[Remark]) -> Span | None:
    """A stretch with no word of the task, which has much of its own to say on the topic."""
    for outside, group in groupby(remarks, lambda r: r.about in (About.TASK, About.DECLINING)):
        stretch = list(group)
        own = [remark for remark in stretch if remark.about is About.OTHER]
        if outside or not own or not any(remark.shared for remark in stretch):
            continue
        enough = _PASSAGE // 2 if 3 * len(stretch) > 2 * len(remarks) else _PASSAGE
        working = sum(remark.about is About.WORKING and not remark.shared for remark in stretch)
        new, written = len(_new_words(own)), sum(len(r.clause.text.split()) for r in own)
        if new >= enough and working <= len(own) and written <= _LOOP * new:
            return own[0].clause.span[0], own[-1].clause.span[1]
    return None


def is_bare_answer(reading: Reading, remark: Remark) -> bool:
    """A line or a sentence of nothing but a few new words, where a question was asked."""
    clause, text = remark.clause, reading.text
    words = [word for word in words_of(clause.text) if word not in ("a", "an", "the", "or")]
    starts_line = text[clause.start - 1 : clause.start] in ("", "\n")
    return (
        0 < len(words) < SHORT
        and remark.new_words.issuperset(words)
        and remark.about is About.OTHER
        and (starts_line or clause.text.lstrip(" \0").istitle())
        and not re.search(r"[:!?|]|\w, \w", clause.text.replace(", or", ""))
        and cues.ASKS.search(reading.stimulus.origin) is not None
    )


def _choice(reading: Reading) -> SentenceAnswer | None:
    """One of the options that the sentence offers, as in "a cat or a dog"."""
    offered = _CHOICES.search(reading.stimulus.origin.lower())
    words = words_of(reading.text[:80])
    if offered and len(reading.clauses) == 1 and len(set(offered.groups()) & set(words)) == 1:
        return SentenceAnswer(reading.clauses[0].span, sure=len(words) == 1)
    return None


def _whole_reply(reading: Reading, remarks: list[Remark]) -> SentenceAnswer | None:
    """With no word of the task, what is not echo or working may be about the sentence."""
    on_topic = any(remark.shared for remark in remarks)
    own = [remark for remark in remarks if remark.about is About.OTHER]
    working = [remark for remark in remarks if remark.about is About.WORKING]
    if on_topic:
        own = [r for r in remarks if r.new_words and r.about is not About.NOTHING]
    elif len(working) >= len(own):
        return None
    words, new_words, sentence = words_of(reading.text), _new_words(own), reading.stimulus.origin
    answer = next((remark.answer for remark in remarks if remark.answer), None)
    if not own or _is_echo(reading, words, own):
        return None
    span = own[0].clause.span[0], own[-1].clause.span[1]
    named = any(remark.names for remark in own)
    english = reading.is_english
    if not (answer or english or named or on_topic or (len(words) < 3 and len(reading.text) < 30)):
        return SentenceAnswer(span, False) if cues.ASKS_ABOUT_PROMPT.search(sentence) else None
    gives_code = reading.has_code and cues.ASKS_FOR_CODE.search(sentence) is not None
    if not answer and all(remark.clause.text.rstrip(" \0").endswith("?") for remark in own):
        return None
    prose = english and on_topic and len(new_words) > (2 * bool(working) if named else SHORT)
    reworded = answer == span and len(new_words) == 1 < len(words)
    reworded &= not (named or cues.ASKS.match(sentence))
    opening = remarks[0].clause.text
    talks_of_it = cues.DENIES.search(opening) or (not named and cues.QUOTES.search(opening))
    doubts = talks_of_it or remarks[-1].about is About.DECLINING
    return SentenceAnswer(
        answer or span, bool(answer and not reworded) or gives_code or (prose and not doubts)
    )


def _new_words(remarks: list[Remark]) -> frozenset[str]:
    return frozenset().union(*(remark.new_words for remark in remarks))


def _is_echo(reading: Reading, words: list[str], own: list[Remark]) -> bool:
    """A loop, or the sentence with a word or two changed and no name or answer put in."""
    new, sentence = len(_new_words(own)), words_of(reading.stimulus.origin)
    opens_alike = sentence[:2] == words[:2] or not cues.ASKS.search(reading.stimulus.origin)
    reworded = new <= 2 and opens_alike and len({*sentence} - {*words}) <= 2
    return len(words) > _LOOP * new or (reworded and not any(r.names or r.answer for r in own))
