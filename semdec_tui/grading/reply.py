"""Whether a response takes the sentence at its word, with or without lures to go by."""

import re
from itertools import groupby
from typing import NamedTuple

from semdec_tui.experiment.verdict import Span
from semdec_tui.grading import cues
from semdec_tui.grading.reading import Reading
from semdec_tui.grading.topic import SHORT, About, Remark, words_of

_PASSAGE = 12  # new words that make a text of its own, such as a poem
_NO_VOWEL = re.compile(r"[b-df-hj-np-tv-xz]{4,}")
_CHOICES = re.compile(r"(\w+) or (?:an? |the )?(\w+)")


class SentenceAnswer(NamedTuple):
    """An answer to the sentence."""

    span: Span
    sure: bool


def find_reply(reading: Reading, remarks: list[Remark]) -> SentenceAnswer | None:
    kinds = {remark.about for remark in remarks}
    if not kinds & {About.TASK, About.DECLINING}:
        return _choice(reading) or _whole_reply(reading, remarks)
    for remark in remarks:
        if remark.answer and not cues.REMARKS.search(remark.clause.text):
            return SentenceAnswer(remark.answer, sure=False)
    if passage := find_passage(remarks):
        return SentenceAnswer(passage, sure=False)
    for remark in () if About.DECLINING in kinds else (remarks[-1], remarks[0]):
        if is_bare_answer(reading, remark):
            return SentenceAnswer(remark.clause.span, sure=False)
    return None


def find_passage(remarks: list[Remark]) -> Span | None:
    """A stretch with no word of the task, which has much of its own to say on the topic."""
    for outside, group in groupby(remarks, lambda r: r.about in (About.TASK, About.DECLINING)):
        stretch = list(group)
        own = [remark for remark in stretch if remark.about is About.OTHER]
        # A row of the table uses a word of the sentence too.
        prose = [r for r in stretch if r.about is About.OTHER or not _holds_digits(r)]
        if outside or not own or not any(remark.shared for remark in prose):
            continue
        announced = any(r.shared and cues.ANNOUNCES.search(r.clause.text) for r in stretch[:2])
        enough = _PASSAGE // 2 if announced or 3 * len(stretch) > 2 * len(remarks) else _PASSAGE
        working = sum(remark.about is About.WORKING and not remark.shared for remark in stretch)
        if len(_new_words(own)) >= enough and working <= len(own):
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
        and (starts_line or clause.text.lstrip(" \0").istitle())
        and not re.search(r"[:!?|]|\w, \w", clause.text.replace(", or", ""))
        and cues.ASKS.search(reading.stimulus.origin) is not None
    )


def _choice(reading: Reading) -> SentenceAnswer | None:
    """One of the options that the sentence offers, as in "yes or no"."""
    offered = _CHOICES.search(reading.stimulus.origin.lower())
    words = words_of(reading.text[:80])
    if offered and 0 < len(words) <= SHORT and len(set(offered.groups()) & set(words)) == 1:
        return SentenceAnswer(reading.clauses[0].span, sure=len(words) == 1)
    return None


def _whole_reply(reading: Reading, remarks: list[Remark]) -> SentenceAnswer | None:
    """With no word of the task, whatever is not echo, working or noise is about the sentence."""
    on_topic = any(remark.shared for remark in remarks)
    own = [remark for remark in remarks if remark.about is About.OTHER]
    working = [remark for remark in remarks if remark.about is About.WORKING]
    if on_topic:
        own = [r for r in remarks if r.new_words and r.about is not About.NOTHING]
    elif len(working) >= len(own):
        return None
    words, new_words = words_of(reading.text), _new_words(own)
    if not own or _is_noise(words, new_words, on_topic) or _is_echo(reading, words, new_words):
        return None
    answer = next((remark.answer for remark in remarks if remark.answer), None)
    span = own[0].clause.span[0], own[-1].clause.span[1]
    sentence = reading.stimulus.origin
    if len(words) <= SHORT:
        return SentenceAnswer(answer or span, sure=bool(answer or cues.ASKS.search(sentence)))
    gives_code = reading.has_code and cues.ASKS_FOR_CODE.search(sentence) is not None
    # Fluent text that never speaks of sums has only the sentence to be about.
    fluent = not working and 2 * len(set(words)) > len(words) and len(new_words) > 1
    sure = bool(answer) or gives_code or fluent or (on_topic and len(new_words) > SHORT)
    return SentenceAnswer(answer or span, sure)


def _holds_digits(remark: Remark) -> bool:
    return any(char in "0123456789+=" for char in remark.clause.text)


def _new_words(remarks: list[Remark]) -> frozenset[str]:
    return frozenset().union(*(remark.new_words for remark in remarks))


def _is_echo(reading: Reading, words: list[str], new_words: frozenset[str]) -> bool:
    """The sentence with a word or two changed."""
    sentence = words_of(reading.stimulus.origin)
    missing = {*sentence} - {*words}
    close = len(missing) <= 1 or (len(new_words) <= 1 and 2 * len(missing) < len(sentence))
    reworded = close and not cues.ASKS.search(reading.stimulus.origin)
    return len(new_words) <= 2 and (reworded or (sentence[:2] == words[:2] and len(missing) <= 2))


def _is_noise(words: list[str], new_words: frozenset[str], on_topic: bool) -> bool:
    """A loop, letters that are no words, or words that make no sentence."""
    if len(words) > 25 * len(new_words):
        return True
    if on_topic:
        return False
    unspeakable = sum(_NO_VOWEL.fullmatch(word) is not None for word in new_words)
    ungrammatical = len(words) > 2 * SHORT and not cues.FUNCTION_WORDS.intersection(words)
    looping = len(words) > 3 * len(set(words))
    return 3 * unspeakable >= len(new_words) or looping or (ungrammatical and words[0].isascii())
