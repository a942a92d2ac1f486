"""A seeded run in which a third of the requests are faulty and the process is killed.

python -m benchmarks.soak
"""

import random
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.tmux import APP
from semdec_tui.store.sessions.decode import read_session
from tests.server import DROP, Response, Server, answer, chunk, solver, whole

# A verdict that came from a failed request would be RtS, and a sound one is CRtC.
PARTIAL = chunk(content="Paris")
FAULTS = (
    Response([PARTIAL, DROP]),
    Response([PARTIAL]),
    Response([PARTIAL, {"error": {"message": "overloaded"}}]),
    Response([PARTIAL, b"data: {oops\n\n"]),
    Response([]),
    whole({"error": {"message": "fault"}}, 500),
    whole({"error": {"message": "slow down"}}, 429, Retry_After="0.01"),
)


def soak(path, repeats, kills, seed=1):
    """The number of verdicts of each kind, of trials answered twice, and of requests."""
    rng = random.Random(seed)

    def script(request):
        return rng.choice(FAULTS) if rng.random() < 1 / 3 else answer(0.02, solver(request))

    with Server(script) as server:
        plan = ["--model", server.model(), "--repeats", str(repeats), "--seed", str(seed), "--out"]
        for launch in range(kills + 20):
            flags = ["--resume"] if launch else plan
            command = [*APP, "run", "--yes", "--concurrency", "32", *flags, path]
            process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
            enough = len(server.requests) + 25 * repeats // (kills + 1)
            while launch < kills and process.poll() is None:
                if len(server.requests) >= enough:
                    process.kill()
                time.sleep(0.002)
            if process.wait() == 0:
                break
    attempts = [trial for each in read_session(path).attempts.values() for trial in each]
    answered = [trial for trial in attempts if trial.answered]
    twice = len(answered) - len({trial.id for trial in answered})
    return Counter(trial.verdict for trial in answered), twice, len(server.requests)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        verdicts, twice, requests = soak(Path(folder, "soak.toml"), repeats=40, kills=5)
    print(f"{dict(verdicts)} from {requests} requests and 5 kills; {twice} answered twice")
