"""From a typed sentence to its tokens."""

import regex

from semdec_tui.text import composed

_SPACED = 4  # words, from which the user has spaced a sentence themselves

_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c\u200d]*"
# An apostrophe or hyphen inside a word, or a point inside a number, does not split it.
_JOINER = r"(?:(?<=[\p{L}\p{M}])['’-](?=\p{L})|(?<=\d)\.(?=\d))"
_WORD = rf"{_LETTERS}(?:{_JOINER}{_LETTERS})*"
_TOKEN = regex.compile(rf"{_WORD}|\X")
_UNSPACED = regex.compile(r"(?=[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}])\X")
# Pasted text carries these, and a token that cannot be seen cannot be put right.
_INVISIBLE = regex.compile(r"[\ufeff\u00ad\u200e\u200f\u2060]")


def tokenize(sentence: str) -> tuple[str, ...]:
    """Words and punctuation marks, with case kept.

    A script that is written without spaces is split by character, unless the user spaced it.
    """
    sentence = composed(sentence)
    sentence = _INVISIBLE.sub("", sentence).replace("\u200b", " ")
    if len(sentence.split()) < _SPACED:
        sentence = _UNSPACED.sub(r" \g<0> ", sentence)
    return tuple(token for word in sentence.split() for token in _TOKEN.findall(word))
