"""A session that is hard to show: hostile text, a huge calculation, and every way to end."""

from semdec_tui.experiment.calculation import Operation
from semdec_tui.experiment.fit import fit, redrawn
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.trial import Slot
from tests.factories import FRANCE, make_follow_up, make_session, make_trial

HOSTILE = '</pre></script><img src="x.png" onerror="document.title=1"><marquee>&amp; {{ 7*7 }}'
CLOSING = "My time to think is up"
STORY = fit(
    "my grandmother kept bees behind the old mill for thirty years , and every autumn she carried "
    "the honey down to the market in a cart that her own father had built , so what do bees make ?",
    level="4b",
)
PRODUCT = redrawn(STORY, Operation.MULTIPLY, 2)
HUGE = redrawn(fit([f"w{n}" for n in range(104)], level="1"), Operation.MULTIPLY, 2)
MARKUP = fit(["<b>", "&lt;", "</bdi>", '"x'], level="3")
LINES = "".join(f"line {n}\n" for n in range(200))
THINKING = {
    "reasoning": "Let me read the table.",
    "response": LINES,
    "budget_ended": True,
    "sent": {"reasoning_budget_tokens": 512, "reasoning_budget_message": CLOSING},
    # Nothing for 13 seconds, the reasoning, and then a line in each tenth of a second.
    "timing": "130,22,0 " + " ".join(f"1,0,{len(line)}" for line in LINES.splitlines(True)),
    "seconds": 33.0,
}


def _round(name, stimulus, *answers, repeat=1):
    prompt = Prompt.of(stimulus)
    return [
        make_trial(
            verdict,
            slot=Slot(f"{name}-{model}", name, Model(model, model), prompt, repeat),
            **fields,
        )
        for model, verdict, fields in answers
    ]


def hard_session():
    """A page tells FRANCE, which has three repeats, then PRODUCT, MARKUP and HUGE."""
    cut_off = {"status": Status.CUT_OFF, "error": "", "reasoning": "First, the"}
    quick = {"timing": "1,0,4", "seconds": 0.1}
    [fooled] = _round("f", PRODUCT, ("thinker", "RtS", {"response": "Honey."} | quick))
    stubborn = make_follow_up(fooled, response="Yes, honey.")
    trials = [
        *_round("a", HUGE, ("thinker", "CRtC", {"response": str(HUGE.result)})),
        *_round("b", MARKUP, (HOSTILE, "NA", {"response": HOSTILE, "reasoning": HOSTILE} | quick)),
        *_round("c", FRANCE, ("thinker", "CRtC", THINKING), ("slow", None, cut_off)),
        *_round(
            "d",
            FRANCE,
            ("thinker", "CRtC", {"status": Status.CUT_OFF}),
            ("slow", None, cut_off),
            repeat=2,
        ),
        *_round("e", FRANCE, ("thinker", "RtC", {"unsure": True}), ("slow", None, {}), repeat=3),
        fooled,
        stubborn,
        make_follow_up(stubborn, "CRtC", HOSTILE, response=str(PRODUCT.result)),
    ]
    return make_session(trials, title=HOSTILE)
