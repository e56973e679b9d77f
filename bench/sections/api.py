"""Models that a C program builds and runs through the public API."""

from __future__ import annotations

import statistics
import subprocess

from harness import Bench, program

WORKS = {
    "build": "build a model",
    "run": "run it",
    "step": "advance a run by a short step",
    "read": "read a metric by its name",
}


def api(bench: Bench) -> None:
    """The C API: CPU time of one call, for a line of four components and for 25,000 such lines"""
    path = program("api")

    def microseconds(work: str) -> float:
        runs = (float(subprocess.check_output([path, work])) for _ in range(bench.runs))
        return 1e6 * statistics.median(runs)

    for work, title in WORKS.items():
        small, large = microseconds(work), microseconds(f"{work}-large")
        print(f"{title:38} {small:10.2f} us {large:12.2f} us", flush=True)


SECTIONS = [api]
