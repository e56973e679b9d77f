"""A scenario as a federation on this machine, beside the same in one process."""

from __future__ import annotations

import json
import statistics
import subprocess
import time
from functools import partial

from harness import ROOT, Bench

# Each with its runs, and the most seconds that one of them may take as a federation.
IN_TURN = ["--workers", "1"]
CASES = [
    ("a year of the plants", ["examples/plants/plants.yaml", "--replications", "2", *IN_TURN], 12, 10),
    ("the same with links", ["examples/plants/federated.yaml", *IN_TURN], 9, 10),
    ("the whole study, several runs at once", ["examples/plants/plants.yaml"], 180, 10),
]


def seconds(command: list[str], words: list[str], digests: set[str]) -> float:
    began = time.monotonic()
    done = subprocess.run(
        [str(ROOT / "build/orrery"), *command, *words, "--json"],
        cwd=ROOT,
        capture_output=True,
        check=False,
    )
    digests.add(json.loads(done.stdout)["digest"])
    return time.monotonic() - began


def federation(bench: Bench) -> None:
    """Seconds a run, start-up included: federated on loopback, and in one process"""
    for name, words, runs, target in CASES:
        digests: set[str] = set()
        columns = bench.in_turn(
            partial(seconds, ["federation", "run"], words, digests),
            partial(seconds, ["run"], words, digests),
        )
        federated, alone = (statistics.median(column) / runs for column in columns)
        verdict = "met" if federated < target else "MISSED"
        print(
            f"{name:38} {federated:7.3f} s {alone:7.3f} s {federated / alone:6.1f} x"
            f"  target {target} s {verdict if len(digests) == 1 else 'DIGESTS DIFFER'}",
            flush=True,
        )


SECTIONS = [federation]
