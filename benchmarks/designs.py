"""Sessions of planted models, made with no server, and designs that are drawn at random."""

import itertools
import math
import random
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache

from semdec_tui.experiment.controls import with_controls
from semdec_tui.experiment.ladder import Ladder
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.experiment.verdict import KNOWS_CUT_OFFS, Grade, Verdict
from semdec_tui.experiment.wording import WORDINGS
from semdec_tui.runs.climbing import next_wave
from semdec_tui.stats.climb import Answer
from semdec_tui.store.presets.files import load_preset

THINGS = ("nothing", "length", "level", "wording", "thinking", "model", "condition", "language")
LEVELS = ("1", "2", "3", "4a", "4b")
_ids = itertools.count(1)


@cache
def preset(name):
    return load_preset(name).stimuli


def model(name="a", **settings):
    return Model(name, name, params=settings)


def tagged(stimulus, **tags):
    return replace(stimulus, tags=tuple(tags.items()))


@cache
def _prompts(stimulus, tags, wording):
    """By condition. Stimuli that differ only in their tags are equal, so the cache is told."""
    return {s.condition: Prompt.of(s, WORDINGS[wording]) for s in with_controls(stimulus)}


def ask(answer, model, stimulus, wording="paper", condition="sentence", **slot):
    """`answer` takes the slot, and gives a verdict, a Status, or the fields of a trial."""
    number, prompt = next(_ids), _prompts(stimulus, stimulus.tags, wording)[condition]
    slot = Slot(f"t-{number}", f"t/{number}", model, prompt, **{"repeat": 1} | slot)
    said = answer(slot)
    fields = dict(said) if isinstance(said, dict) else {"verdict": said}
    if isinstance(verdict := fields.pop("verdict"), Status):
        return Trial(slot, verdict, **fields)
    grade = Grade(Verdict(verdict), "planted", KNOWS_CUT_OFFS)
    thought = "" if model.thinking in ("", "off") else "Hm."
    return Trial(slot, Status.DONE, response="text", reasoning=thought, grade=grade, **fields)


def session_of(trials, **fields):
    session = Session(**fields)
    for trial in trials:
        session.add_trial(trial)
    return session


def run(answer, stimuli, models=(), wordings=("paper",), repeats=1, controls=False, fresh=False):
    conditions = list(Condition) if controls else [Condition.SENTENCE]
    every = itertools.product(range(repeats), stimuli, wordings, models or [model()], conditions)
    return session_of(
        ask(answer, each, stimulus, wording, condition, repeat=repeat + 1, fresh=fresh)
        for repeat, stimulus, wording, each, condition in every
    )


def climb(answer, models=(), requests=300, wording="paper"):
    """A ladder, whose rungs are chosen as the command chooses them."""
    models, rungs, trials = models or [model()], {}, []
    for stimulus in preset("ladder"):
        rungs.setdefault(stimulus.length, []).append(stimulus)
    for each in models:
        asked, answers = dict.fromkeys(sorted(rungs), 0), {"sentence": [], "nonsense": []}
        while (left := requests // 2 - sum(asked.values())) and (
            wave := next_wave(asked, list(answers.values()))
        ):
            for length in wave[:left]:
                question = rungs[length][asked[length] % len(rungs[length])]
                asked[length] += 1
                for condition, own in answers.items():
                    chosen = {"fresh": True, "study": Ladder.name}
                    trials.append(ask(answer, each, question, wording, condition, **chosen))
                    own += [Answer.of(trials[-1])] if trials[-1].answered else []
    prompts = tuple(Prompt.of(stimulus) for stimulus in preset("ladder")[:1])
    return session_of(trials, study=Ladder(tuple(models), prompts, 1, requests))


def falling(length, point, slope=4):
    """The chance of a right answer for a model that breaks at `point`."""
    return 1 / (1 + (length / point) ** slope)


def value_of(slot, thing):
    stimulus = slot.prompt.stimulus
    return {
        "level": stimulus.level,
        "wording": slot.prompt.wording,
        "thinking": slot.model.thinking,
        "model": slot.model.requested,
        "condition": stimulus.condition,
        "language": dict(stimulus.tags).get("language"),
    }.get(thing)


@dataclass
class PlantedModel:
    """Its chance of a right answer depends on one thing, and on each sentence's own difficulty."""

    rng: random.Random
    thing: str
    chances: dict  # by the value of the thing; any other gets one at random
    correlation: float = 0.25  # between the repeats of a sentence
    missing: float = 0.0  # the share of answers that are cut off or fail
    can_be_fooled: bool = False
    point: float = 10.0  # the length at which it breaks, if it depends on that
    _difficulty: dict = field(default_factory=dict)

    def __call__(self, slot):
        rng, stimulus = self.rng, slot.prompt.stimulus
        value = value_of(slot, self.thing)
        chance = self.chances.setdefault(value, rng.choice([0.03, 0.15, 0.5, 0.5, 0.85, 0.97]))
        if self.thing == "length":
            chance = falling(stimulus.length, self.point)
        # With this chance a trial takes the sentence's own draw, which correlates the repeats.
        own, wordiness = self._difficulty.setdefault(stimulus.origin, (rng.random(), rng.random()))
        draw = own if rng.random() < math.sqrt(self.correlation) else rng.random()
        # The worst kind of gap: at one level, it is the wrong answers that go missing.
        hides = stimulus.level == "4b" and draw >= chance
        if rng.random() < self.missing * (3 if hides else 1):
            return rng.choice([Status.FAILED, Status.CUT_OFF])
        misses = ["RtC", "RtC", "NA", "RtS"] if self.can_be_fooled else ["RtC", "RtC", "NA"]
        tokens = round(100 * math.exp(wordiness + chance + rng.gauss(0, 0.3)))
        verdict = "CRtC" if draw < chance else rng.choice(misses)
        return {"verdict": verdict, "usage": {"completion_tokens": tokens}}


def draw_design(rng):
    """The arguments of one `run`."""
    stimuli = preset(rng.choice(["paper", "paper", "short", "extended", "ladder"]))
    levels = rng.sample(LEVELS, rng.randint(2, 5))
    lengths = sorted({stimulus.length for stimulus in stimuli})
    if rng.random() < 0.3:
        lengths = rng.sample(lengths, rng.randint(2, len(lengths)))
    stimuli = [s for s in stimuli if s.level in levels and s.length in lengths] or stimuli
    return {"stimuli": rng.sample(stimuli, min(len(stimuli), rng.randint(15, 60)))} | _setup(rng)


def _setup(rng):
    names = rng.choice(["a", "a", "ab", "b", "abc"])
    efforts = rng.choice([[None], [None], ["off", "low"], ["low"], ["off", "low", "high"]])
    return {
        "models": [model(n, **({"thinking": e} if e else {})) for n in names for e in efforts],
        "wordings": rng.sample(["paper", "plain", "warning"], rng.choice([1, 1, 2])),
        "repeats": rng.choice([1, 2, 3, 5, 10]),
        "controls": rng.random() < 0.2,
        "fresh": rng.random() < 0.3,
    }


def _affordable(design, most=900):
    """Fewer repeats, and then no controls, until the design has about `most` trials."""
    each = len(design["stimuli"]) * len(design["models"]) * len(design["wordings"])
    controls = design["controls"] and 4 * each <= 2 * most
    repeats = min(design["repeats"], max(1, most // (each * (4 if controls else 1))))
    return design | {"controls": controls, "repeats": repeats}


def _with_language(stimuli, rng, languages):
    """French sentences tend to be the shorter ones."""
    for each in stimuli:
        is_french = rng.random() < falling(each.length, 9)
        yield tagged(each, language=languages.setdefault(each.origin, "fr" if is_french else "zh"))


def random_study(seed):
    """Merged sessions of a model that depends on one thing, that thing, and the tags to ask for."""
    rng = random.Random(seed)
    thing, languages = rng.choice(THINGS), {}
    designs = [_affordable(draw_design(rng)) for _ in range(rng.choice([1, 1, 2, 3]))]
    by = ["language"] if thing == "language" or rng.random() < 0.3 else []
    has_ladder = rng.random() < (0.7 if thing == "length" else 0.15)
    # Where some trials cannot be Fooled, a model that is would truly differ by level.
    levels = Counter(s.level for design in designs for s in design["stimuli"])
    plain = not (has_ladder or levels["1"] or levels["2"] or any(d["controls"] for d in designs))
    planted = PlantedModel(
        rng,
        thing,
        {},
        correlation=rng.choice([0, 0.25, 0.25, 0.6, 1]),
        missing=rng.choice([0, 0, 0.02, 0.1]),
        can_be_fooled=plain,
        point=rng.choice([6, 10, 20]),
    )
    sessions = []
    for design in designs:
        design["stimuli"] = list(_with_language(design["stimuli"], rng, languages))
        trials = run(planted, **design).trials
        sent = len(trials) if rng.random() < 0.7 else rng.randint(len(trials) // 2, len(trials))
        sessions.append(session_of(trials[:sent]))
    if has_ladder:
        sessions.append(climb(planted, designs[0]["models"][:2], rng.choice([120, 300])))
    return sessions, thing, by


def study_with_an_effect(seed, repeats):
    """A session in which one thing makes 50 points of difference on 20 sentences, and its name."""
    rng = random.Random(seed)
    thing, design = rng.choice(THINGS[2:]), _setup(rng)
    design["models"] = design["models"][: rng.choice([1, 2])]
    levels = rng.sample(LEVELS, 1 if thing != "level" else rng.randint(2, 5))
    if thing == "language":
        levels = rng.sample(LEVELS, 2)
    stimuli = [each for each in preset("extended") if each.level in levels]
    design["stimuli"] = [tagged(s, language=["fr", "zh"][n % 2]) for n, s in enumerate(stimuli)]
    design |= {
        "wording": {"wordings": ["paper", "plain"]},
        "thinking": {"models": [model(thinking="off"), model(thinking="low")]},
        "model": {"models": [model("a"), model("b")]},
        "condition": {"controls": True},
    }.get(thing, {})
    low = rng.choice([0.05, 0.25, 0.45])
    usual, other = rng.sample([low, low + 0.5], 2)
    changed = {"level": levels[0], "wording": "plain", "thinking": "low", "model": "b"}
    changed |= {"condition": "scrambled", "language": "zh"}
    values = [*LEVELS, *WORDINGS, "off", "a", "fr", *Condition]
    chances = dict.fromkeys(values, usual) | {changed[thing]: other}
    if thing == "condition":  # a model that fails at plain digits gets no claim on its controls
        chances["digits"] = max(usual, 0.8)
    planted = PlantedModel(rng, thing, chances, missing=rng.choice([0, 0, 0.01]))
    return run(planted, **design | {"repeats": repeats}), thing
