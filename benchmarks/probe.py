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
from semdec_tui.experiment.table import DIGITS
from semdec_tui.providers.gateway import Gateway
from semdec_tui.providers.scoring import scorer_for
from semdec_tui.runs.lineup import choose_one
from semdec_tui.runs.probing import new_probe
from semdec_tui.runs.sending import Sender
from semdec_tui.store.config import Config
from semdec_tui.store.presets.files import load_preset

PAPER = load_preset("paper")
[FRANCE] = PAPER.select(["4b"], [11]).stimuli


def forced(stimulus):
    glyphs = dict.fromkeys(str(stimulus.calculation))
    return READING_LEAD + "".join(reading_line(stimulus.table.symbols[g], g) + "\n" for g in glyphs)


async def speed(gateway, name="local/smollm3-3b"):
    """One pass is a single request, on a server that holds the sentence before the edit."""
    route = choose_one(name, Config(), {})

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
        await new_probe(Sender(gateway), route, edited)
        took = time.monotonic() - began
        await one_pass(Prompt.of(FRANCE))
        print(
            f"{glyph} becomes {symbol}: {took:.1f} s, {took / once:.2f} times one pass", flush=True
        )


async def check(gateway):
    """Against whole continuations in float32, with none of the probe's shortcuts."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    repo, route = (
        "HuggingFaceTB/SmolLM2-135M-Instruct",
        choose_one("local/smollm2-135m", Config(), {}),
    )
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
                cache.crop(stem - len(tokens))
                found.append(
                    logits[0].log_softmax(-1)[range(len(tokens) - stem), tokens[stem:]].sum()
                )
        return torch.stack(found)

    def by_transformers(probe):
        stimulus, words, pull = probe.stimulus, [], None
        messages = [message._asdict() for message in Prompt.of(stimulus).messages]
        head = tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)
        text = head + READING_LEAD
        for word in probe.words:
            lines = [reading_line(word.symbol, glyph).removesuffix("’") for glyph in DIGITS + "+="]
            among = log_probabilities(text, lines).log_softmax(0)
            words.append(among[(DIGITS + "+=").index(word.glyph)].item())
            text += reading_line(word.symbol, word.glyph) + "\n"
        if sides := rivals(stimulus):
            found = log_probabilities(head + PULL_LEAD, sides[0] + sides[1])
            lure, total = (each.logsumexp(0) for each in found.split([*map(len, sides)]))
            pull = (lure - total).item()
        return words, pull

    def in_q8(tensor):
        blocks = tensor.reshape(-1, 32)
        step = blocks.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
        return ((blocks / step).round() * step.half()).reshape(tensor.shape)

    stimuli = PAPER.select(["1", "4b"]).stimuli
    probes = [await new_probe(Sender(gateway), route, Prompt.of(each)) for each in stimuli]
    exact = [*map(by_transformers, probes)]
    compare("the probe", [([math.log(w.p) for w in p.words], p.pull) for p in probes], exact)
    # What Q8_0 explains: llama.cpp rounds each matrix, and whatever it multiplies.
    for layer in model.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.weight.data = in_q8(layer.weight.data)
            layer.register_forward_pre_hook(lambda _, inputs: in_q8(inputs[0]))
    compare("transformers, rounded to Q8_0", [*map(by_transformers, probes)], exact)


def compare(name, found, exact):
    errors = {"a word's log p": [], "reading": [], "pull": []}
    for (words, pull), (true_words, true_pull) in zip(found, exact, strict=True):
        differences = [a - b for a, b in zip(words, true_words, strict=True)]
        errors["a word's log p"] += map(abs, differences)
        errors["reading"].append(abs(fmean(differences)))
        errors["pull"] += [] if pull is None else [abs(pull - true_pull)]
    print(f"{name}, against float32:")
    for what, off in errors.items():
        print(f"  {what}: off by {median(off):.2f}, at worst {max(off):.2f}, of {len(off)}")


async def main(which, *arguments):
    gateway = Gateway()
    try:
        await {"speed": speed, "check": check}[which](gateway, *arguments)
    finally:
        await gateway.aclose()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
