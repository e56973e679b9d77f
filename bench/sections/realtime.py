"""The real-time kernel."""

from __future__ import annotations

import math
import random
import statistics
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from harness import ROOT, Bench, Case

TARGET = 30
SIMPY_SECONDS = 300


def simpy(form: str) -> list[float]:
    """Simulated seconds a second, then the three costs."""
    script = ROOT / "bench/three_servos_simpy.py"
    command = ["/usr/bin/python3", str(script), str(SIMPY_SECONDS), form]
    return [float(word) for word in subprocess.check_output(command).split()]


def servos(bench: Bench) -> None:
    """Three servos under EDF: simulated seconds a second, as a multiple of SimPy's"""
    example = (ROOT / "examples/three-servos/three-servos.yaml").read_text()
    with tempfile.TemporaryDirectory() as folder:
        base_case = Path(folder) / "three-servos.yaml"
        base_case.write_text(example[: example.index("\nvariants:")])
        metrics = Case(base_case, f"{SIMPY_SECONDS} s").run().report["metrics"]
        for loop, cost in enumerate(simpy("numpy")[1:], 1):
            if not math.isclose(metrics[f"cost{loop}.ise"]["mean"], cost, rel_tol=1e-6):
                raise SystemExit(f"Orrery and SimPy disagree on the cost of loop {loop}")
        ours, *theirs = bench.in_turn(
            lambda: 5000 / Case(base_case, "5000 s").run().seconds,
            lambda: simpy("numpy")[0],
            lambda: simpy("floats")[0],
        )
    print(f"{'Orrery':38} {statistics.median(ours):7.0f} s/s")
    for name, rates in zip(["SimPy, matrices in NumPy", "SimPy, products spelt out"], theirs):
        ratio = statistics.median(own / rate for own, rate in zip(ours, rates))
        verdict = "met" if ratio >= TARGET else "MISSED"
        print(f"{name:38} {statistics.median(rates):7.0f} s/s {ratio:7.1f}  target {TARGET} {verdict}")


def nanoseconds_a_job(case: Case) -> float:
    result = case.run()
    metrics = result.report["metrics"]
    jobs = sum(metric["mean"] for name, metric in metrics.items() if name.endswith(".jobs"))
    return 1e9 * result.seconds / float(jobs)


def tasks(bench: Bench) -> None:
    """The cost of a job among few tasks and many, under EDF at a load of 0.9"""
    draw = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        for count in (10, 100, 1000):
            lines = ["components:", "  cpu:", "    type: cpu", "    policy: edf", "    tasks:"]
            for index in range(count):
                share = draw.randint(50, 150)
                fields = f"period: {share * count} us, execution: {0.9 * share:.1f} us"
                lines.append(f"      t{index}: {{{fields}}}")
            scenario = Path(folder) / "tasks.yaml"
            scenario.write_text("\n".join(lines))
            (costs,) = bench.in_turn(partial(nanoseconds_a_job, Case(scenario, "100 s")))
            print(f"{f'{count} tasks':38} {statistics.median(costs):7.0f} ns a job", flush=True)


SECTIONS = [servos, tasks]
