import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.markdown import TEXT
from semdec_tui.terminal.typeset import Typeset
from semdec_tui.tui.widgets.wrapping import Wrapped


def typeset(source, symbols=""):
    done = Typeset(symbols, width=60)
    done.update(source)
    return done


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("### Step 2\n**Paris**, *or* `x*y`", "Step 2\nParis, or x*y"),
        ("- one\n  * two\n1. three\n> four", "• one\n  • two\n1. three\n▏ four"),
        (r"\( 4 \rightarrow \text{is} \)", "4 → is"),
        (r"$\boxed{\text{is answer ,}}$ or \boxed{40{,}896}", "is answer , or 40,896"),
        (r"\(\frac{1+2}{3} \times 10^{2+1}\), $50\%$", "(1+2)/3 × 10^(2+1), 50%"),
        ("\\[\n\\begin{array}{r}\n12 \\\\\n+ 3\n\\end{array}\n\\]\nok", "   12\n  + 3\nok"),
        (r"$4\frac{1}{2}$ and $2 \dfrac{1}{3}$", "4 1/2 and 2 1/3"),
        ("| a | b |\n|---|:-:|\n| **10** | 2 |", "a  │ b\n10 │ 2"),
        ("```python\n# a **b**\n```\n**c**", "# a **b**\nc"),
    ],
)
def test_markup_is_typeset(source, shown):
    assert typeset(source).text == shown


@pytest.mark.parametrize(
    "source",
    [
        "3*4 + 5*6",
        "2**3 + 4**5 and a * b * c",
        "  34825\n+ 6071\n- 12",
        "__init__ and snake_case_name",
        "it costs $5 and $6",
        "[a link](http://example.com) <b>bold</b> &amp;",
        r"\( \unheard{0}12 \)",
    ],
)
def test_what_is_no_markup_stays(source):
    assert typeset(source).text == source


@pytest.mark.parametrize(
    ("body", "rows"),
    [
        (
            r"{cccc} & & 1 & \\ & 3 & 4 & 8 \\ + & & 7 & 1 \\ \hline & 4 & 1 & 9",
            ["    1", "  3 4 8", "+   7 1", "───────", "  4 1 9"],
        ),
        (r"{r} 34825 \\ +\,607 \\", ["34825", "+ 607"]),
        (r"{r@{\,}r} & 123 \\[2pt] \times & 4 \\ \cline{2-2}", ["  123", "×   4", "─────"]),
        (r"{*{2}{r}} & 615 \\ + & 492\phantom{0}", ["   615", "+ 492"]),
        (r"{l} 1234 \\ \underline{5}", ["1234", "5", "────"]),
    ],
)
@pytest.mark.parametrize("frame", ["\\[\n%s\n\\]", "$$%s$$"])
def test_an_array_keeps_its_columns(body, rows, frame):
    array = "\\begin{array}" + body.replace("\\\\ ", "\\\\\n") + "\n\\end{array}"
    assert typeset(frame % array).text.split("\n") == [f"  {row}" for row in rows]


@pytest.mark.parametrize("symbol", "*`#$|~-_>")
def test_a_symbol_of_the_table_is_never_markup(symbol):
    source = "@ a\n@a@ and @@b@@\n@ 1 @ 2 @\n@ 3 @ 4 @\n@@@\n".replace("@", symbol)
    assert typeset(source, symbol).text == source


PIECES = [
    *"*`$#|\\{}_~-+\n 12a",
    "**",
    "\\(",
    "\\)",
    "\\[\n",
    "\n\\]\n",
    "```\n",
    "\\text{",
    "\\frac",
]


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.just(TEXT), st.integers(1, 9)
)
def test_no_digit_vanishes_and_growing_gives_the_same(source, step):
    growing, rows, whole = Typeset(width=60), Wrapped(), Wrapped()
    for end in range(0, len(source) + step, step):
        settled = growing.settled
        growing.update(source[:end])
        rows.update(growing.text, 12, settled)
    whole.update(typeset(source).text, 12)
    assert (growing.text, rows.starts) == (whole.text, whole.starts)
    assert re.findall(r"[\d+]", growing.text) == re.findall(r"[\d+]", source)


def test_evidence_stays_on_its_own_words():
    source = (
        "## 40896?\n| 40896 | x |\n| 1 | 2 |\nSo **40896**, \\( \\text{or} \\boxed{40{,}896} \\)."
    )
    done = typeset(source)
    start, end = done.place((source.index("40{"), source.rindex("}")))
    assert (done.text[start:end], done.text[end:]) == ("40,896", ".")


def test_a_long_answer_catches_up_a_little_at_a_time():
    slowly = Typeset(width=60)
    slowly.update(TEXT * 3, seconds=0)
    assert slowly.behind and "###" in slowly.text
    for _ in range(1000):  # each update sets at least a line
        if not slowly.behind:
            break
        slowly.update(TEXT * 3, seconds=0)
    assert slowly.text == typeset(TEXT * 3).text
