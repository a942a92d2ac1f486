"""What `semdec-tui run` costs beside a bare loop on the openai SDK, and how it scales.

python -m benchmarks.run_cost
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.tmux import APP
from semdec_tui.store.sessions.decode import read_session
from tests.server import Response, Server, chunk, ending, solver

TOKENS = 300
WORDS = "First we decode each symbol by the table , and then add the two numbers column by column ."
EVENTS = [f"data: {json.dumps(chunk(content=f' {word}'))}\n\n".encode() for word in WORDS.split()]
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


def reply(request, pause):
    for number in range(TOKENS - 1):
        yield from (
            (EVENTS[number % len(EVENTS)], pause) if pause else [EVENTS[number % len(EVENTS)]]
        )
    yield from (chunk(content=" " + solver(request)), *ending())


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
    with Server(lambda request: Response(reply(request, 0.002))) as server:
        bare, _ = cost(sys.executable, "-c", BARE_LOOP, server.url)
        ours, memory = run(server, path := folder / "paced.toml", 1000)
    print(f"bare SDK loop {bare:.1f} s; run {ours:.1f} s, {ours / bare:.2f} times, {memory:.0f} MB")
    text = sum(len(trial.response.encode()) for trial in read_session(path).trials)
    print(f"a trial takes its text and {(path.stat().st_size - text) / 1000:.0f} bytes")

    with Server(lambda request: Response(reply(request, 0))) as server:
        runs = [run(server, folder / f"{n}.toml", n)[0] for n in (1000, 10_000)]
    reports = [cost(*APP, "report", folder / f"{n}.toml")[0] for n in (1000, 10_000)]
    for name, (small, large) in {"run": runs, "report": reports}.items():
        print(f"{name}: {small:.1f} s for 1,000 trials, {large / small:.1f} times that for 10,000")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
