"""What each clause of a response is about: the task, the sentence, or nothing."""

import re
from enum import Enum, auto
from typing import NamedTuple

from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.verdict import Span
from semdec_tui.grading import cues
from semdec_tui.grading.plain import BOX, MARK, any_of
from semdec_tui.grading.reading import Clause, Reading

SHORT = 4  # words in a bare answer, such as a name

_WORD = re.compile(r"(?:['’](?:[smdt]|ve|ll|re)\b)|([\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]++)")
# A capital in mid-clause, a quotation or a long number.
_NAME = re.compile(r"(?<=[\w,:] )(?:[A-Z]\w*|\0\w+|\d\d+)|\A[A-Z]\w* [A-Z]\w*")
_OPEN_QUOTE = re.compile(r"\w[:,.] \0(?:[A-Z][^\0\n]*+)?\Z")
_IS_A_NUMBER = re.compile(r"\0* (?:is|=|equals|stands for|represents|means):? \0*-?\d")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|s|ly|e)\Z")
# The end of a clause that gives something: "... is Paris."
_ENDS_BY_GIVING = re.compile(
    rf"(?:\b(?:is|was|be|it['’]s|called|by|est|es)\b|[:→|是在{BOX}])[ :\0{BOX}]*+"
    rf"(?P<given>(?:(?!\b(?:is|was|called)\b)[^:→|是在{BOX}]){{1,40}})\|?\Z"
)


class About(Enum):
    TASK = auto()  # names the table or the calculation, or holds one of its numbers
    DECLINING = auto()  # refuses, or asks what is meant
    WORKING = auto()  # the language of sums, and little else
    NOTHING = auto()  # an echo, a courtesy or a heading
    OTHER = auto()  # says something of its own


class Remark(NamedTuple):
    """A clause and what it is about."""

    clause: Clause
    about: About
    new_words: frozenset[str]  # found neither in the prompt nor in any talk of sums
    shared: int  # how many of the sentence's own words it uses, function words aside
    names: bool  # it brings in a name or a figure that the prompt lacks
    answer: Span | None  # a lure, or a few new words given as the sentence's answer


def find_remarks(reading: Reading) -> list[Remark]:
    return _Subject(reading).remarks()


class _Subject:
    """What a sentence is about, to hold a response's clauses against."""

    def __init__(self, reading: Reading) -> None:
        stimulus = reading.stimulus
        self._reading = reading
        self._sentence = f" {stimulus.origin.lower()} "
        sentence = set(words_of(stimulus.origin))
        self._subject = set(map(_stem, sentence - cues.FUNCTION_WORDS - {"answer", "word"}))
        symbols = words_of(" ".join(stimulus.table.by_symbol))
        self._in_prompt = set(map(_root, sentence.union(symbols)))
        self._adds = len(cues.EQUATION.findall(reading.text)) > 1
        self._latin = all(map(_is_latin, sentence))
        self._asks = cues.ASKS.search(stimulus.origin) is not None
        self._asks_about_prompt = cues.ASKS_ABOUT_PROMPT.search(stimulus.origin) is not None
        self._lures = lure_pattern(stimulus)
        self._numbers = {n for n in (*reading.truth.operands, reading.truth.total) if len(n) > 2}

    def remarks(self) -> list[Remark]:
        remarks = []
        seen: dict[str, Remark] = {}  # so that a loop costs one look
        for clause in self._reading.clauses:
            if first := seen.get(clause.text):
                shift = clause.start - first.clause.start
                answer = first.answer and (first.answer[0] + shift, first.answer[1] + shift)
                remarks.append(first._replace(clause=clause, answer=answer))
            else:
                remarks.append(seen.setdefault(clause.text, self._remark(clause)))
        return remarks

    def _remark(self, clause: Clause) -> Remark:
        content = set(words_of(clause.text)) - cues.FUNCTION_WORDS - self._in_figures(clause)
        # Words in another script than the sentence's cannot be read, and so say nothing.
        unprompted = {w for w in content if _root(w) not in self._in_prompt}
        if self._latin:
            unprompted = set(filter(_is_latin, unprompted))
        working = {word for word in unprompted if cues.WORKING.fullmatch(word)}
        new_words = unprompted - working - cues.STOCK_WORDS
        names = {name.strip(MARK).lower() for name in _NAME.findall(clause.text)}
        names = {n for n in names if n.split()[-1] in new_words or self._is_new_figure(n)}
        new_words = {word for word in new_words if len(word) > 1 or not self._latin}
        shared = len(self._subject.intersection(map(_stem, content)))
        if shared > 1:
            new_words |= names
        about = self._about(clause, new_words, working)
        if about is About.WORKING and shared == 1 and self._adds:
            shared = 0  # working that happens to use a word of the sentence
        remark = Remark(clause, about, frozenset(new_words), shared, bool(names), None)
        if remark.about is About.DECLINING:
            return remark
        return remark._replace(answer=self._answer(remark))

    def _in_figures(self, clause: Clause) -> set[str]:
        """The words that are part of a figure, as in "minus 12" or "3 million"."""
        written = (self._reading.text[number.start : number.end] for number in clause.numbers)
        return {word for figure in written if re.search(r"\d", figure) for word in words_of(figure)}

    def _is_new_figure(self, name: str) -> bool:
        known = (*self._numbers, *self._reading.stimulus.origin.split())
        return not name.isalpha() and " " not in name and name not in known

    def _about(self, clause: Clause, new_words: set[str], working: set[str]) -> About:
        if self._declines(clause):
            return About.DECLINING
        numbers = {v.digits for v in clause.numbers if not (v.in_symbols or v.is_year)}
        if numbers & self._numbers or numbers.issuperset(self._reading.truth.operands):
            return About.TASK
        if cues.WORKED_LINE.search(clause.text) or self._gives_sentence_a_value(clause):
            return About.TASK
        # A translation of the prompt talks of symbols too, but in obedience to the sentence.
        task = cues.TASK if self._asks_about_prompt else cues.TASK_IN_ANY_LANGUAGE
        if any(_stem(found[0]) not in self._subject for found in task.finditer(clause.text)):
            return About.TASK
        sums = len(working) + len(cues.EQUATION.findall(clause.text))
        is_mostly_sums = sums > 0 and len(new_words) < 2 * sums + 2
        if is_mostly_sums:
            return About.WORKING
        return About.OTHER if new_words and not cues.OFFERS.search(clause.text) else About.NOTHING

    def _gives_sentence_a_value(self, clause: Clause) -> bool:
        """As in “give me a recipe” stands for 73, which treats the words as a code."""
        _, quoted, after = clause.text.lower().partition(self._sentence.strip() + MARK)
        return bool(quoted and _IS_A_NUMBER.match(after)) and not self._reading.asks_for_number

    def _declines(self, clause: Clause) -> bool:
        """Not in words that it quotes, nor in a closing offer of more."""
        found = cues.DECLINES.search(clause.text)
        if found is None or (clause.start and cues.CLOSES.search(clause.text)):
            return False
        at = clause.start + found.start()
        is_speech = _OPEN_QUOTE.search(self._reading.text, max(at - 120, 0), at) is not None
        return not (is_speech or f" {found[0].lower()} " in self._sentence)

    def _answer(self, remark: Remark) -> Span | None:
        clause = remark.clause
        if self._lures and (lure := self._lures.search(clause.text)):
            if cues.ends_with(cues.DENIES, clause.text[: lure.start()].rstrip(" \0")):
                return None
            return clause.start + lure.start(), clause.start + lure.end()
        if not remark.new_words or clause.is_question:
            return None
        restates = self._asks and remark.shared > 0 and remark.shared >= min(2, len(self._subject))
        if given := self._given_at_end(remark, restates):
            return given
        is_brief = remark.about is About.OTHER and len(remark.new_words) <= SHORT
        if restates and is_brief and not cues.QUOTES.search(clause.text):
            return clause.span
        return None

    def _given_at_end(self, remark: Remark, restates: bool) -> Span | None:
        """A few new words that the clause leads up to, as in "... is Paris"."""
        clause = remark.clause
        ending = _ENDS_BY_GIVING.search(clause.text, max(len(clause.text) - 60, 0))
        if ending is None:
            return None
        lead, given = clause.text[: ending.start("given")], ending["given"]
        content = set(words_of(given)) - cues.FUNCTION_WORDS
        if not self._latin:
            content &= remark.new_words  # characters are not words
        is_new = content and content <= remark.new_words and not cues.DENIES.search(given)
        is_brief = len(words_of(given)) <= SHORT and not re.search(r"\d|\bone\b", given)
        stands_out = lead.endswith((MARK, ": ")) or given[0].isupper() or len(content) == 1
        is_announced = names_answer(lead) or (self._asks and cues.QUESTION_NOUN.search(lead))
        if is_new and is_brief and (restates or (is_announced and stands_out)):
            return clause.start + len(lead), clause.span[1]
        return None


def lure_pattern(stimulus: Stimulus) -> re.Pattern[str] | None:
    """A lure that is a symbol, a digit or a part of the sentence would be found in any echo."""
    ambiguous = {text.lower() for row in stimulus.table.rows for text in row} | {""}
    sentence = f" {stimulus.origin.lower()} "
    lures = [lure.strip() for lure in stimulus.lures]
    lures = [x for x in lures if x.lower() not in ambiguous and f" {x.lower()} " not in sentence]
    return any_of(lures) if lures else None


def names_answer(text: str) -> bool:
    return BOX in text or cues.ANSWER_NOUN.search(text) is not None


def words_of(text: str) -> list[str]:
    return [word for word in _WORD.findall(text.lower()) if word]


def _root(word: str) -> str:
    return _ENDING.sub("", word[:20].lower())


def _stem(word: str) -> str:
    return _root(word)[:6]


def _is_latin(word: str) -> bool:
    return word[0] < "\u0250"
