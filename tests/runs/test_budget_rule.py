"""The rule, on random jobs: with a token limit the budget is never passed, and without one it is
passed by one request at most. The server keeps the true bill."""

import random
import shlex
from collections import Counter

import pytest

from tests.server import DROP, Response, chunk, solver, whole

KINDS = ("run", "controls", "follow-ups", "ladder", "hunt", "judge")


class Till:
    """Bills as a provider would, also for the attempts that go wrong."""

    def __init__(self, rng, prices, faults, sends_cost):
        self.seed, self.prices, self.faults, self.sends_cost = (
            rng.random(),
            prices,
            faults,
            sends_cost,
        )
        self.bills = []

    def __call__(self, request):
        rng, model = random.Random(self.seed + request.number), request.body["model"]
        fault = (
            rng.choice(["refuse", "drop", "stale", "silent"]) if rng.random() < self.faults else ""
        )
        if fault == "refuse":
            return whole({"error": "overloaded"}, 503)
        limit = request.body.get("max_tokens", 20_000)
        written = limit if rng.random() < 0.6 else rng.randint(20, limit)
        read = sum(len(message["content"]) for message in request.body["messages"]) // 3
        self.bills.append((read * self.prices[model][0] + written * self.prices[model][1]) / 1e6)
        usage = {"prompt_tokens": read, "completion_tokens": written}
        if self.sends_cost:
            usage["cost"] = self.bills[-1]
        pause = rng.random() * (0.02 if model == "m0" else 0.002)
        if fault == "drop":
            return Response([pause, chunk(content="Let me"), DROP])
        if fault == "stale":
            early = chunk(content="x" * written) | {"usage": usage | {"completion_tokens": 1}}
            early["usage"].pop("cost", None)
            return Response([pause, early, DROP])
        is_prompt = " is represented by " in request.prompt and request.prompt.startswith("I will")
        text = solver(request) if is_prompt else "The result is 7."
        ending = chunk("stop", content=text) | ({} if fault else {"usage": usage})
        return Response([pause, ending])


@pytest.mark.parametrize("seed", range(36))
def test_a_budget_is_kept_and_is_nearly_all_spent(seed, cli, server, configure):
    rng, kind = random.Random(seed), KINDS[seed % len(KINDS)]
    names = [f"m{n}" for n in range(1 if kind in ("hunt", "judge") else rng.randint(1, 4))]
    prices = {name: (price := rng.uniform(0.2, 10), price * rng.uniform(1, 8)) for name in names}
    entry = '[models.{}]\nurl = "{}"\nprice = {{ input = {}, output = {} }}\n'
    configure("".join(entry.format(name, server.url, *prices[name]) for name in names))
    limit, faults = rng.choice([None, 300, 2000, 6000]), rng.choice([0, 0, 0.3])
    worst = max(3000 * read + (limit or 20_000) * write for read, write in prices.values()) / 1e6
    budget = round(worst * rng.uniform(1.1, 4), 4)

    flags = ["--budget", budget, "--concurrency", rng.choice([1, 4, 32]), "--yes"]
    if limit:
        flags += ["--max-tokens", limit]
    if kind == "judge":
        cli("run", "--model", server.model(), "--out", "s.toml")
        server.requests.clear()
        command = ["regrade", "s.toml", "--all", "--judge", "m0"]
    else:
        command = {
            "run": ["run", "--repeats", 4],
            "controls": ["run", "--controls"],
            "follow-ups": ["run", "--length", 8, "--level", 3, "--follow-up", "Sure?"],
        }.get(kind, [kind])
        command += [*(word for name in names for word in ("--model", name)), "--out", "s.toml"]
    server.script = till = Till(rng, prices, faults, sends_cost=rng.random() < 0.5)
    outcome = cli(*command, *flags)
    # Whatever it advises must keep the same promise.
    for line in outcome.err.splitlines():
        if "--budget" in line:
            cli(*shlex.split(line.partition("semdec-tui ")[2]), "--yes")

    billed = sum(till.bills)
    assert server.requests
    if limit:
        assert billed <= budget * (1 + 1e-9)
    elif not faults:  # where no usage comes and no limit is set, nobody can know the bill
        assert billed <= budget + max(till.bills)
    if limit and not faults and kind != "hunt" and outcome.code:
        assert billed > budget - worst
    if kind == "run" and not faults:
        asked = Counter(request.body["model"] for request in server.requests)
        assert max(asked.values()) - min(asked[name] for name in names) <= 1
