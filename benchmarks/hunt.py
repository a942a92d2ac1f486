"""Seeded hunts on made-up rates of RtS, through the product's own choice of requests.

python -m benchmarks.hunt [HUNTS]
"""

import random
import sys
from unittest.mock import patch

from semdec_tui.experiment.preset import Preset
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Grade, Verdict
from semdec_tui.runs import hunt_plans
from semdec_tui.runs.hunting import HuntSpec
from semdec_tui.runs.lineup import choose_one
from semdec_tui.runs.selection import Selection
from semdec_tui.stats.standings import Standings
from semdec_tui.stats.tally import Share
from semdec_tui.store.config import Config
from semdec_tui.store.presets.files import load_preset

STIMULI = load_preset("extended").select(["4a", "4b"]).stimuli
ROUTE = choose_one("simulated@http://127.0.0.1:1/v1", Config(), {})  # never called
TWO_STAND_OUT = [0.8] * 2 + [0.05] * 38
CLOSER = [0.5] * 2 + [0.15] * 38
GRADES = {True: Grade(Verdict.RTS, "", 0), False: Grade(Verdict.CRTC, "", 0)}


def winner(rates, requests, seed):
    """Its true rate, and its confirming trials. No edit joins, since it would have no rate."""
    rng = random.Random(seed)
    hunt = (
        HuntSpec(selection=Selection(Preset("", STIMULI)), seed=seed, requests=requests)
        .job(Config(), [ROUTE])
        .hunt
    )
    rate = dict(zip((each.origin for each in STIMULI), rates, strict=True))
    session = Session(study=hunt)
    # New tables and controls would only take time.
    with patch.multiple(hunt_plans, drawn_for=lambda s, *_: s, with_controls=lambda s: [s]):
        while not hunt_plans.is_confirming(session):
            session.add_plan(hunt_plans.HuntPlans(session, hunt).next())
            for slot in session.plans[-1].slots:
                grade = GRADES[rng.random() < rate[slot.prompt.stimulus.origin]]
                session.add_trial(Trial(slot, Status.DONE, grade=grade))
    best = Standings.of(hunt, session.trials).finalists[0]
    return rate[best.stimulus.origin], Share(best.confirmed.rts, best.confirmed.n)


def found_best(rates, requests, hunts):
    return sum(winner(rates, requests, seed)[0] == max(rates) for seed in range(hunts)) / hunts


def covered(rate, requests, hunts):
    estimates = (winner([rate] * 40, requests, seed)[1].estimate for seed in range(hunts))
    return sum(each.low <= rate <= each.high for each in estimates) / hunts


def in_equal_shares(tallies, asked, requests, most):
    order = sorted(tallies, key=lambda sentence: (asked[sentence], hash_of(sentence)))
    return (order * requests)[:requests]


def hash_of(sentence):
    return random.Random(sentence).random()


def main(hunts=300):
    print(f"all at 30%: the interval covers it in {covered(0.3, 300, hunts):.1%}")
    cases = {
        "80% and 5%": (TWO_STAND_OUT, (120, 150, 200, 300)),
        "50% and 15%": (CLOSER, (300, 450, 600, 900)),
    }
    for name, (rates, sizes) in cases.items():
        for requests in sizes:
            ours = found_best(rates, requests, hunts)
            with patch.object(hunt_plans, "allot", in_equal_shares):
                equal = found_best(rates, requests, hunts)
            print(
                f"{name}, {requests} requests: {ours:.1%}; in equal shares {equal:.1%}", flush=True
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
