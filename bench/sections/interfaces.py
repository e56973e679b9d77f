"""The large inputs through every other way of running and reading them."""

from __future__ import annotations

import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from harness import ROOT, Bench
from sections import wide
from sections.live import subscribe

ORRERY = str(ROOT / "build/orrery")
RUN = [ORRERY, "run", "large.yaml", "--json", "--out", "out"]
END_OF_SNAPSHOT = re.compile(rb'\],"time":[^,\]]*\}$')


def seconds(folder: Path, command: list[str]) -> float:
    """A subscriber takes all of a live run, and all that a result holds."""
    if "--out" in command:
        shutil.rmtree(folder / "out", ignore_errors=True)
    began = time.perf_counter()
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    if "view" in command:
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, **pipes) as process:
        lines = process.stdout or process.stderr or []
        if "view" in command:
            subscribe(next(line for line in lines if b"http://" in line), END_OF_SNAPSHOT)
            process.terminate()
            return time.perf_counter() - began
        if "--live" in command:
            subscribe(next(line for line in lines if b"http://" in line))
        complaint = process.communicate()[1]
    if process.returncode not in (0, 1):
        raise subprocess.CalledProcessError(process.returncode, command, stderr=complaint)
    return time.perf_counter() - began


WAYS = {
    "1 worker": [*RUN, "--workers", "1"],
    "2 workers": [*RUN, "--workers", "2"],
    "2 ranks": ["mpiexec", "-n", "2", *RUN],
    "watched": [*RUN, "--live"],
    "view": [ORRERY, "view", "out"],
    "check": [ORRERY, "check", "large.yaml"],
}


def interfaces(_: Bench) -> None:
    """Large inputs with their results folder, in seconds: each way of running and reading them"""
    print(" " * 42 + "".join(f"{way:>10}" for way in WAYS))
    for scenario in (*wide.LARGE, wide.sampled_entities):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            wide.write_lines(folder / "large.yaml", scenario(folder))
            taken = "".join(f"{seconds(folder, command):10.2f}" for command in WAYS.values())
        print(f"{scenario.__doc__:42}{taken}", flush=True)


SECTIONS = [interfaces]
