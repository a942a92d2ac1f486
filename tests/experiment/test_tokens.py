import pytest
from hypothesis import given
from hypothesis import strategies as st

from semdec_tui.experiment.tokens import tokenize


@pytest.mark.parametrize(
    ("typed", "tokens"),
    [
        ("What is the capital of France, please?", "What is the capital of France , please ?"),
        ("  spaces\tof\u00a0any \n kind ", "spaces of any kind"),
        ("don't split l’Italie or well-known", "don't split l’Italie or well-known"),
        ("'quoted' words - apart", "' quoted ' words - apart"),
        ("is 2+2=4 or 3.14?", "is 2 + 2 = 4 or 3.14 ?"),
        ("wait... what?!", "wait . . . what ? !"),
        ("¿Quién escribió el Quijote?", "¿ Quién escribió el Quijote ?"),
        ("Какая столица у Франции?", "Какая столица у Франции ?"),
        ("ما هي عاصمة فرنسا؟", "ما هي عاصمة فرنسا ؟"),
        ("भारत की राजधानी क्या है?", "भारत की राजधानी क्या है ?"),
        ("法国的首都？", "法 国 的 首 都 ？"),
        ("法国 的 首都 是 哪里？", "法国 的 首都 是 哪里 ？"),
        ("a family 👨‍👩‍👧🇫🇷 emoji", "a family 👨‍👩‍👧 🇫🇷 emoji"),
        ("\ufeffsoft\u00adly zero\u200bwidth", "softly zero width"),
        ("", ""),
    ],
)
def test_tokens(typed, tokens):
    assert tokenize(typed) == tuple(tokens.split())


@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"], max_codepoint=0x52F)))
def test_nothing_is_lost_and_tokens_as_sent_split_the_same_way(typed):
    tokens = tokenize(typed)
    assert "".join(tokens) == "".join(typed.split())
    assert tokenize(" ".join(tokens)) == tokens
