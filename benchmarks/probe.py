"""The probe's speed after an edit, and its agreement with transformers.

python -m benchmarks.probe speed [MODEL]
python -m benchmarks.probe check        (needs: pip install torch transformers)

The models must be downloaded. Nothing else should be running.
"""

import asyncio
import math
import sys
import time
from statistics import fmean, median

from semdec_tui.experiment.probe import PULL_LEAD, READING_LEAD, reading_line, rivals
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.table import GLYPHS
from semdec_tui.providers.gateway import Gateway
from semdec_tui.providers.routes import resolve
from semdec_tui.providers.scoring import scorer_for
from semdec_tui.runs.probing import probe_one
from semdec_tui.store.presets.files import load_preset

PAPER = load_preset("paper")
[FRANCE] = PAPER.select(["4b"], [11]).stimuli


def forced(stimulus):
    glyphs = dict.fromkeys(str(stimulus.calculation))
    return READING_LEAD + "".join(reading_line(stimulus.table.symbols[g], g) + "\n" for g in glyphs)


async def speed(gateway, name="local/smollm3-3b"):
    """One pass is a single request, on a server that holds the sentence before the edit."""
    route = resolve(name, {}, {})

    async def one_pass(prompt):
        async with gateway.connect(route) as connection:
            scorer = await scorer_for(connection, prompt.messages, None)
            *answer, last = await scorer.tokens(forced(prompt.stimulus))
            began = time.monotonic()
            await scorer.after(answer, last)
            return time.monotonic() - began

    await one_pass(Prompt.of(FRANCE))
    for glyph, symbol in (("3", "which"), ("6", ";"), ("+", "Spain")):
        table = FRANCE.table.renamed({glyph: symbol})
        edited = Prompt.of(FRANCE.edited(FRANCE.calculation, table, FRANCE.lures))
        once = await one_pass(edited)
        await one_pass(Prompt.of(FRANCE))
        began = time.monotonic()
        await probe_one(gateway, route, edited)
        took = time.monotonic() - began
        await one_pass(Prompt.of(FRANCE))
        print(
            f"{glyph} becomes {symbol}: {took:.1f} s, {took / once:.2f} times one pass", flush=True
        )


async def check(gateway):
    """Against whole continuations in float32, with none of the probe's shortcuts."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    repo, route = "HuggingFaceTB/SmolLM2-135M-Instruct", resolve("local/smollm2-135m", {}, {})
    tokenizer = AutoTokenizer.from_pretrained(repo)
    model = AutoModelForCausalLM.from_pretrained(repo, dtype=torch.float32)

    def log_probabilities(head, texts):
        """Of each text after `head`, less the tokens that all of them begin with."""
        spelled = [tokenizer.encode(head + text) for text in texts]
        stem = next(n for n, each in enumerate(zip(*spelled, strict=False)) if len(set(each)) > 1)
        found = []
        with torch.no_grad():
            cache = model(torch.tensor([spelled[0][: stem - 1]]), logits_to_keep=1).past_key_values
            for tokens in spelled:
                logits = model(torch.tensor([tokens[stem - 1 : -1]]), past_key_values=cache).logits
                cache.crop(stem - 1)
                found.append(
                    logits[0].log_softmax(-1)[range(len(tokens) - stem), tokens[stem:]].sum()
                )
        return torch.stack(found)

    words, readings, pulls, same = [], [], [], []
    for stimulus in PAPER.select(["1", "4b"], [8, 11]).stimuli:
        prompt = Prompt.of(stimulus)
        probe, own = await probe_one(gateway, route, prompt), []
        messages = [message._asdict() for message in prompt.messages]
        head = tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)
        text = head + READING_LEAD
        for word in probe.words:
            lines = [reading_line(word.symbol, glyph).removesuffix("’") for glyph in GLYPHS]
            among = log_probabilities(text, lines).log_softmax(0)
            own.append(math.log(word.p) - among[GLYPHS.index(word.glyph)].item())
            same.append(GLYPHS[among.argmax()] == word.likeliest)
            text += reading_line(word.symbol, word.glyph) + "\n"
        words += map(abs, own)
        readings.append(abs(fmean(own)))
        if sides := rivals(stimulus):
            found = log_probabilities(head + PULL_LEAD, sides[0] + sides[1])
            lure, total = (each.logsumexp(0) for each in found.split([*map(len, sides)]))
            pulls.append(abs(probe.pull - (lure - total).item()))
    for name, errors in (("a word's log p", words), ("reading", readings), ("pull", pulls)):
        print(f"{name}: off by {median(errors):.3f}, at worst {max(errors):.3f}, of {len(errors)}")
    print(f"the same likeliest glyph: {sum(same)} of {len(same)}")


async def main(which, *arguments):
    gateway = Gateway()
    try:
        await {"speed": speed, "check": check}[which](gateway, *arguments)
    finally:
        await gateway.aclose()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
