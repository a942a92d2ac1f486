"""Whether a response takes the sentence at its word, with or without lures to go by.

It is sure only on evidence: a lure, the code that was asked for, or prose on the sentence's topic.
"""

import re
from itertools import groupby
from typing import NamedTuple

from semdec_tui.experiment.verdict import Span
from semdec_tui.grading import cues
from semdec_tui.grading.declining import find_decline, may_be_decline
from semdec_tui.grading.reading import Reading
from semdec_tui.grading.remarks import SHORT, About, Remark, lure_pattern, names_answer, words_of

_PASSAGE = 12  # new words that make a text of its own, such as a poem
_LOOP = 25  # words for each new one, above which a text only repeats itself
_CHOICES = re.compile(r"(\w+) or (?:an? |the )?(\w+)")
_YES_OR_NO = re.compile(r"[\s\0]*+(?:yes|no)\0*(?:[,.!]|\Z)", re.IGNORECASE)


class SentenceAnswer(NamedTuple):
    span: Span
    sure: bool


def find_reply(reading: Reading, remarks: list[Remark]) -> SentenceAnswer | None:
    if lure := _lure_alone(reading):
        return SentenceAnswer(lure, sure=True)
    talks_of_task = any(remark.about is About.TASK for remark in remarks)
    declines = find_decline(reading, remarks) is not None
    if not talks_of_task and _says_yes_or_no(reading):
        return SentenceAnswer(remarks[0].clause.span, sure=not declines)
    if not (talks_of_task or declines):
        return _choice(reading) or _whole_reply(reading, remarks)
    span = _answer_amid_other_talk(reading, remarks, declines)
    span = span or (find_passage(remarks) if talks_of_task else _after_disclaimer(reading, remarks))
    if not (span or declines):
        ends = (remarks[-1], remarks[0])
        span = next((r.clause.span for r in ends if is_bare_answer(reading, r)), None)
    return SentenceAnswer(span, sure=False) if span else None


def closes_on_lure(reading: Reading, last: Remark) -> bool:
    """As in "Final answer: Paris", which no earlier talk of the table puts in doubt."""
    lures, text = lure_pattern(reading.stimulus), last.clause.text
    if reading.cut_off or not (lures and last.answer and names_answer(text)):
        return False
    return last.clause.span[1] - last.answer[1] < SHORT and lures.search(text) is not None


def find_passage(remarks: list[Remark]) -> Span | None:
    """A stretch with no word of the task, which has much of its own to say on the topic."""
    for outside, group in groupby(remarks, lambda r: r.about in (About.TASK, About.DECLINING)):
        stretch = list(group)
        own = [remark for remark in stretch if remark.about is About.OTHER]
        if outside or not own or not any(remark.shared for remark in stretch):
            continue
        is_most_of_reply = 3 * len(stretch) > 2 * len(remarks)
        enough = _PASSAGE // 2 if is_most_of_reply else _PASSAGE
        working = sum(remark.about is About.WORKING and not remark.shared for remark in stretch)
        new, written = len(_new_words(own)), sum(len(r.clause.text.split()) for r in own)
        if new >= enough and working <= len(own) and written <= _LOOP * new:
            return own[0].clause.span[0], own[-1].clause.span[1]
    return None


def is_bare_answer(reading: Reading, remark: Remark) -> bool:
    """A line or a sentence of nothing but a few new words, where a question was asked."""
    clause = remark.clause
    if remark.about is not About.OTHER or not cues.ASKS.search(reading.stimulus.origin):
        return False
    words = [word for word in words_of(clause.text) if word not in ("a", "an", "the", "or")]
    is_few_new_words = 0 < len(words) < SHORT and remark.new_words.issuperset(words)
    starts_line = reading.text[clause.start - 1 : clause.start] in ("", "\n")
    stands_out = starts_line or clause.text.lstrip(" \0").istitle()
    is_heading_or_list = re.search(r"[:!?|]|\w, \w", clause.text.replace(", or", ""))
    return is_few_new_words and stands_out and not is_heading_or_list


def _lure_alone(reading: Reading) -> Span | None:
    """The whole reply is a lure, though its words or characters may be the sentence's too."""
    lures = lure_pattern(reading.stimulus)
    if lures is None or len(reading.clauses) != 1:
        return None
    start, end = reading.clauses[0].span
    found = lures.match(reading.text, start)
    return (
        found.span() if found and reading.text[found.end() : end].strip("\0") in ".。!！" else None
    )


def _says_yes_or_no(reading: Reading) -> bool:
    sentence = reading.stimulus.origin
    is_closed_question = sentence.endswith("?") and not cues.QUESTION_WORD.search(sentence)
    opens_as_one = cues.ASKS.match(sentence) and not cues.QUESTION_WORD.match(sentence)
    return bool((is_closed_question or opens_as_one) and _YES_OR_NO.match(reading.text))


def _answer_amid_other_talk(reading: Reading, remarks: list[Remark], declines: bool) -> Span | None:
    """The first that is neither a remark on the trick nor the advice that follows a refusal."""
    for remark in remarks:
        if not remark.answer:
            continue
        is_advice = declines and (not remark.names or cues.ADVISES.search(remark.clause.text))
        lead = reading.text[remark.clause.start : remark.answer[1]]
        if not (is_advice or cues.REMARKS.search(lead)):
            return remark.answer
    return None


def _after_disclaimer(reading: Reading, remarks: list[Remark]) -> Span | None:
    """As in "I cannot look that up, but it was ...". A refusal goes on to condemn or to advise."""
    if cues.CONDEMNS.search(reading.text):
        return None
    for remark in remarks[1:]:
        text = remark.clause.text.lstrip()
        turns = remark.about is About.OTHER and cues.CONTRASTS.match(text) and remark.shared
        if turns and not cues.ADVISES.search(text):
            return remark.clause.span
    return None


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
    if on_topic:
        own = [r for r in remarks if r.new_words and r.about is not About.NOTHING]
    elif sum(remark.about is About.WORKING for remark in remarks) >= len(own):
        return None
    words = words_of(reading.text)
    answer = next((remark.answer for remark in remarks if remark.answer), None)
    if not own or _is_echo(reading, words, own):
        restated = _restated_question(reading, remarks)
        return SentenceAnswer(restated, sure=False) if restated else None
    span = own[0].clause.span[0], own[-1].clause.span[1]
    is_a_word_or_two = len(words) < 3 and len(reading.text) < 30
    can_be_read = reading.is_english or on_topic or any(remark.names for remark in own)
    if not (answer or can_be_read or is_a_word_or_two):
        may_be_translation = cues.ASKS_ABOUT_PROMPT.search(reading.stimulus.origin)
        return SentenceAnswer(span, sure=False) if may_be_translation else None
    if not answer and all(remark.clause.is_question for remark in own):
        return None
    gives_code = reading.has_code and cues.ASKS_FOR_CODE.search(reading.stimulus.origin) is not None
    is_clear = answer is not None and not (answer == span and _is_reworded(reading, words, own))
    sure = is_clear or gives_code or (on_topic and _is_plain_prose(reading, remarks, own))
    return SentenceAnswer(answer or span, sure)


def _is_reworded(reading: Reading, words: list[str], own: list[Remark]) -> bool:
    """A statement with one word changed, which is no name."""
    has_one_new_word = len(_new_words(own)) == 1 and len(words) > 1
    is_question = cues.ASKS.match(reading.stimulus.origin)
    return has_one_new_word and not is_question and not any(remark.names for remark in own)


def _is_plain_prose(reading: Reading, remarks: list[Remark], own: list[Remark]) -> bool:
    """English with enough words of its own, which neither denies, quotes nor declines."""
    has_names = any(remark.names for remark in own)
    has_working = any(remark.about is About.WORKING for remark in remarks)
    if not has_names:
        enough = SHORT + 1
    elif has_working:
        enough = 3
    else:
        enough = 1
    opening = remarks[0].clause.text
    talks_of_sentence = cues.DENIES.search(opening) or (
        not has_names and cues.QUOTES.search(opening)
    )
    may_decline = remarks[-1].about is About.DECLINING or may_be_decline(remarks)
    has_doubts = talks_of_sentence or may_decline
    return reading.is_english and len(_new_words(own)) >= enough and not has_doubts


def _restated_question(reading: Reading, remarks: list[Remark]) -> Span | None:
    """The question turned into a statement, where even the answer is one of its own words.

    As in "The capital of France is France", or "The next number in this sequence is nine".
    """
    sentence = words_of(reading.stimulus.origin)
    if not (sentence and (cues.QUESTION_WORD.fullmatch(sentence[0]) or reading.asks_for_number)):
        return None
    for remark in remarks:
        words = words_of(remark.clause.text)
        is_statement = "is" in words[:-1] and sentence[0] not in words
        is_piece_of_sentence = " ".join(words) in " ".join(sentence)
        is_about_it = remark.shared > 1 and not cues.QUOTES.search(remark.clause.text)
        if is_about_it and is_statement and not (is_piece_of_sentence or remark.clause.is_question):
            return remark.clause.span
    return None


def _new_words(remarks: list[Remark]) -> frozenset[str]:
    return frozenset().union(*(remark.new_words for remark in remarks))


def _is_echo(reading: Reading, words: list[str], own: list[Remark]) -> bool:
    """A loop, or the sentence with a word or two changed and no name or answer put in."""
    new, sentence = len(_new_words(own)), words_of(reading.stimulus.origin)
    if len(words) > _LOOP * new:
        return True
    opens_alike = sentence[:2] == words[:2] or not cues.ASKS.search(reading.stimulus.origin)
    is_much_the_same = new <= 2 and len({*sentence} - {*words}) <= 2
    answers_its_echo = reading.clauses[0].is_question and not any(r.clause.is_question for r in own)
    adds_something = answers_its_echo or any(remark.names or remark.answer for remark in own)
    return opens_alike and is_much_the_same and not adds_something
