"""What `semdec-tui run` costs beside a bare loop on the openai SDK, and how it scales.

python -m benchmarks.run_cost
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.markdown import TOKENS as MARKDOWN
from benchmarks.tmux import APP
from semdec_tui.store.sessions.decode import read_session
from tests.server import Response, Server, chunk, ending, solver

TOKENS = 300
WORDS = "First we decode each symbol by the table , and then add the two numbers column by column ."
BARE_LOOP = """
import asyncio, sys, openai

async def main():
    client = openai.AsyncOpenAI(base_url=sys.argv[1], api_key="none")
    trials = iter(range(1000))

    async def work():
        for _ in trials:
            messages = [{"role": "user", "content": "1 + 1 ="}]
            text = ""
            async for event in await client.chat.completions.create(
                model="a", messages=messages, stream=True
            ):
                text += event.choices and event.choices[0].delta.content or ""

    await asyncio.gather(*(work() for _ in range(32)))

asyncio.run(main())
"""


def server(tokens, pause):
    """With no pause, all of a reply goes in one write."""
    events = [f"data: {json.dumps(chunk(content=token))}\n\n".encode() for token in tokens]
    events = (events * TOKENS)[: TOKENS - 1]
    body = [part for event in events for part in (event, pause)] if pause else [b"".join(events)]
    return Server(lambda r: Response([*body, chunk(content=f"\n\n{solver(r)}"), *ending()]))


def cost(*command):
    """CPU seconds and peak megabytes."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    _, status, usage = os.wait4(subprocess.Popen(list(map(str, command)), **quiet).pid, 0)
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def run(server, path, trials):
    flags = ("--repeats", trials // 25, "--concurrency", 32, "--yes", "--out", path)
    return cost(*APP, "run", "--model", server.model(), *flags)


def main(folder):
    words = [f" {word}" for word in WORDS.split()]
    for name, reply in {"paced": (words, 0.002), "Markdown at once": (MARKDOWN, 0)}.items():
        with server(*reply) as running:
            bare, _ = cost(sys.executable, "-c", BARE_LOOP, running.url)
            ours, memory = run(running, path := folder / f"{name}.toml", 1000)
        text = sum(len(trial.response.encode()) for trial in read_session(path).trials)
        print(
            f"{name}: bare SDK loop {bare:.1f} s; run {ours:.1f} s, {ours / bare:.2f} times, "
            f"{memory:.0f} MB; a trial takes its text and "
            f"{(path.stat().st_size - text) / 1000:.0f} bytes"
        )

    with server(words, 0) as running:
        runs = [run(running, folder / f"{n}.toml", n)[0] for n in (1000, 10_000)]
    reports = [cost(*APP, "report", folder / f"{n}.toml")[0] for n in (1000, 10_000)]
    for name, (small, large) in {"run": runs, "report": reports}.items():
        print(f"{name}: {small:.1f} s for 1,000 trials, {large / small:.1f} times that for 10,000")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
