"""Federations of shapes that nothing was tuned to, beside the same in one process."""

from __future__ import annotations

import json
import resource
import subprocess
import tempfile
from pathlib import Path

from harness import ROOT, Bench

ONE_RUN = ["--replications", "1", "--workers", "1"]


def ring(sites: int, every: str, trip: str, until: str, lot: int = 0) -> str:
    """Each site sends what it makes to the next; with `lot`, in containers of so many parts."""
    text = f"name: Ring\nuntil: {until}\nentities:\n"
    for site in range(sites):
        text += f"""  site{site}:
    components:
      made: {{type: source, every: {{exponential: {every}}}, to: line}}
      line: {{type: queue, to: {"packer" if lot else "truck"}}}
      truck: {{type: delay, time: {trip}, to: site{(site + 1) % sites}.done}}
      done: {{type: sink}}
"""
        if lot:
            text += f"      packer: {{type: packer, size: {lot}, time: 0, to: truck}}\n"
    return text


def crowd(members: int, answer: str) -> str:
    """A site of many busy entities sends one part in 500 to another, which sends it back."""
    return f"""name: Crowd
until: 2 h
entities:
  shop:
    count: {members}
    components:
      made: {{type: source, every: {{exponential: 10 min}}, to: line}}
      line: {{type: queue, to: work}}
      work: {{type: machine, time: {{exponential: 5 min}}, to: {{done: 0.998, van: 0.002}}}}
      van: {{type: delay, time: {{exponential: 10 min}}, to: depot.van}}
      done: {{type: sink}}
  depot:
    components:
      van: {{type: delay, time: {answer}, to: "shop[0].done"}}
"""


RANDOM = "{exponential: 30 min}"
CASES: list[tuple[str, str | Path, list[str]]] = [
    ("10 sites, fixed trips", ring(10, "6 min", "30 min", "10 d"), ONE_RUN),
    ("10 sites, random trips", ring(10, "6 min", RANDOM, "3 d"), ONE_RUN),
    ("20 sites, random trips", ring(20, "6 min", RANDOM, "36 h"), ONE_RUN),
    ("ten times the parts under way", ring(3, "36 s", RANDOM, "1 d"), ONE_RUN),
    ("containers of 2,000 parts", ring(2, "1 s", "30 min", "3 d", 2000), ONE_RUN),
    ("a site of 10,000 entities", crowd(10000, "30 min"), ONE_RUN),
    ("the same on two threads", crowd(10000, "30 min"), ["--workers", "2"]),
    ("the same, with no lookahead", crowd(10000, RANDOM), ONE_RUN),
    ("300 short replications", ring(3, "6 min", "30 min", "1 h"), ["--replications", "300"]),
    ("the voyage", ROOT / "examples/voyage/voyage.yaml", ["--workers", "1"]),
    ("the tunnel", ROOT / "examples/tunnel/tunnel.yaml", ONE_RUN),
]


def cost(command: list[str]) -> tuple[float, int, str]:
    """CPU seconds of all its processes, how often they waited, and the digest."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    words = [str(ROOT / "build/orrery"), *command, "--json"]
    done = subprocess.run(words, capture_output=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds, after.ru_nvcsw - before.ru_nvcsw, json.loads(done.stdout)["digest"]


def sites(_: Bench) -> None:
    """CPU seconds federated and in one process, and the federation's waits: about two a grant"""
    with tempfile.TemporaryDirectory() as folder:
        for name, scenario, options in CASES:
            path = scenario if isinstance(scenario, Path) else Path(folder) / "case.yaml"
            if isinstance(scenario, str):
                path.write_text(scenario)
            federated, waits, digest = cost(["federation", "run", str(path), *options])
            alone, _waits, expected = cost(["run", str(path), *options])
            verdict = "" if digest == expected else "  DIGESTS DIFFER"
            print(f"{name:32} {federated:6.2f} s {alone:6.2f} s {waits:9,}{verdict}", flush=True)


SECTIONS = [sites]
