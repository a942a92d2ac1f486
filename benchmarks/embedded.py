"""An embedded model's speed, beside a bare xllamacpp server on the same file.

python -m benchmarks.embedded [MODEL [IDLE_MODEL]]

Both must be downloaded. Nothing else should be running.
"""

import asyncio
import json
import subprocess
import sys
import time
from statistics import median

import httpx2

from semdec_tui.experiment.prompt import Prompt
from semdec_tui.providers.embedded.servers import SLOTS, cores
from semdec_tui.providers.gateway import Gateway
from semdec_tui.providers.reply import Reply
from semdec_tui.runs.lineup import choose_one
from semdec_tui.store.config import Config
from semdec_tui.store.presets.files import load_preset

TOKENS = 48
ROUNDS = 5
SETTINGS = {"max_tokens": TOKENS, "ignore_eos": True}
PROMPTS = [Prompt.of(each).messages for each in load_preset("short").select(["2", "3"]).stimuli]
BARE_SERVER = """
import sys, xllamacpp
params = xllamacpp.CommonParams()
params.model.path, params.hostnames, params.verbosity = sys.argv[1], ["127.0.0.1"], 0
params.cpuparams.n_threads = params.cpuparams_batch.n_threads = int(sys.argv[2])
params.n_parallel = int(sys.argv[3])
params.n_ctx = 1024 * params.n_parallel
server = xllamacpp.Server(params)
print(server.listening_address, flush=True)
sys.stdin.read()
"""


async def measure(ask, widths=()):
    """`ask` gives the time of the first text. A batch is new prompts, as at the start of a run."""
    began = time.monotonic()
    first = await ask(PROMPTS[0])
    figures = {"first token, s": first - began}
    figures["alone, tokens/s"] = (TOKENS - 1) / (time.monotonic() - first)
    figures[f"{SLOTS} prompts at once, tokens/s"] = await batch(ask, PROMPTS[1 : SLOTS + 1])
    for width in widths:  # of a prompt that takes no reading
        hello = (PROMPTS[0][0]._replace(content="Hello"),)
        figures[f"writing {width} at once"] = await batch(ask, [hello] * width)
    return figures


async def batch(ask, prompts):
    began = time.monotonic()
    await asyncio.gather(*map(ask, prompts))
    return TOKENS * len(prompts) / (time.monotonic() - began)


async def bare(route):
    command = [sys.executable, "-c", BARE_SERVER, route.local.path, str(cores()), str(SLOTS)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        address = server.stdout.readline().decode().strip()
        # The server hangs up on a connection that is used again after a stream.
        options = {"headers": {"Connection": "close"}, "timeout": None, "trust_env": False}
        async with httpx2.AsyncClient(base_url=address, **options) as http:

            async def ask(messages):
                body = {**route.model.params, **route.local.sampling, "stream": True}
                body["messages"], times = [message._asdict() for message in messages], []
                async with http.stream("POST", "/v1/chat/completions", json=body) as response:
                    async for line in response.aiter_lines():
                        chunk = json.loads(line[5:]) if line.startswith("data: {") else {}
                        if any(each["delta"].get("content") for each in chunk.get("choices", ())):
                            times.append(time.monotonic())
                return times[0]

            figures = await measure(ask)
        server.kill()
    return figures


async def ours(routes, widths=()):
    gateway = Gateway()
    gateway.expect(routes)
    for route in routes:
        await gateway.warm(route)

    async def ask(messages):
        times = []
        async with gateway.connect(routes[0]) as connection:
            reply = Reply(lambda *_: times.append(time.monotonic()))
            await connection.ask(0, messages, reply, None)
        return times[0]

    try:
        return await measure(ask, widths)
    finally:
        await gateway.aclose()


async def main(model="local/smollm2-360m", idle="local/smollm2-135m"):
    route, other = (choose_one(name, Config(), SETTINGS) for name in (model, idle))
    rounds = [  # taken in turn, since the machine's own speed drifts
        {
            "bare server": await bare(route),
            "embedded": await ours([route], (2, 4, SLOTS)),
            f"beside an idle {idle}": await ours([route, other]),
        }
        for _ in range(ROUNDS)
    ]
    for name, figures in rounds[0].items():
        print(name)
        for key in figures:
            line = f"  {key}: {median(each[name][key] for each in rounds):.1f}"
            if name != "bare server" and key in rounds[0]["bare server"]:
                ratios = [each[name][key] / each["bare server"][key] for each in rounds]
                line += (
                    f", {median(ratios):.2f} times bare ({min(ratios):.2f} to {max(ratios):.2f})"
                )
            print(line)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
