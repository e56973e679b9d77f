"""Differential equations."""

from __future__ import annotations

import json
import math
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from harness import ROOT, Bench, Case


def elevations(count: int) -> list[float]:
    return [round(0.1 + 1.2 * (i + 0.5) / count, 9) for i in range(count)]


def cannonball(bench: Bench) -> None:
    """The cannonball with drag: shots a second in a sweep, as a multiple of SciPy's solve_ivp"""
    ranges: list[float] = []

    def scipy(method: str) -> float:
        # Debian's own Python is the one that finds its package python3-scipy.
        script = ["/usr/bin/python3", str(ROOT / "bench/cannonball_scipy.py"), method]
        rate, reach = subprocess.check_output([*script, *map(str, elevations(100))]).split()
        ranges.append(float(reach))
        return float(rate)

    def sweep(path: Path, shots: int) -> float:
        """The whole command counts: reading, building every variant, running, and the JSON."""
        began = time.perf_counter()
        command = [str(ROOT / "build/orrery"), "run", str(path), "--json", "--workers", "1"]
        output = subprocess.check_output(command)
        seconds = time.perf_counter() - began
        variants = json.loads(output)["variants"]
        ranges.append(statistics.mean(each["metrics"]["shot.x"]["mean"] for each in variants))
        return shots / seconds

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sweep.yaml")
        text = (ROOT / "bench/cannonball.yaml").read_text()
        path.write_text(f"{text}sweep: {{elevation: {elevations(5000)}}}\n")
        default, best, ours = bench.in_turn(
            lambda: scipy("RK45"), lambda: scipy("DOP853"), lambda: sweep(path, 5000)
        )
    assert max(ranges) / min(ranges) < 1.001, "the programs disagree"
    print(f"{'a shot, whole command':38} {1e6 / statistics.median(ours):7.1f} us")
    for name, rates in [("RK45, its default", default), ("DOP853", best)]:
        ratio = statistics.median(mine / theirs for mine, theirs in zip(ours, rates))
        print(
            f"{'SciPy ' + name:38} {1e6 / statistics.median(rates):7.1f} us {ratio:7.1f}"
            f"  target 30   {'met' if ratio >= 30 else 'MISSED'}"
        )


def ode(until: float, states: dict[str, float], rates: dict[str, str]) -> str:
    fields = {"type": "ode", "tolerance": 1e-8, "states": states, "derivatives": rates}
    return json.dumps({"until": f"{until} s", "components": {"system": fields}})


def equations(bench: Bench) -> None:
    """Large and stiff systems at a tolerance of 1e-8: the time of the run, and of a step"""
    size = 500
    cells = range(size)
    ring = {f"x{i}": f"(x{(i + 1) % size} - x{(i - 2) % size}) * x{(i - 1) % size} - x{i} + 8" for i in cells}
    rod = {f"x{i}": f"{size**2} * (x{max(i - 1, 0)} - 2 * x{i} + x{min(i + 1, size - 1)}) - x{i}^3" for i in cells}
    start = {f"x{i}": 8 + math.sin(i) for i in cells}
    systems = {
        f"Lorenz 96, {size} states": ode(20, start, ring),
        f"stiff heat equation, {size} states": ode(20, start, rod),
        "stiff Van der Pol": ode(2000, {"x": 2, "v": 0}, {"x": "v", "v": "1000 * (1 - x^2) * v - x"}),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, text in systems.items():
            path = Path(folder, "system.yaml")
            path.write_text(text)
            results = [Case(path).run() for _ in range(bench.runs)]
            seconds = statistics.median(result.seconds for result in results)
            steps = results[0].report["events"]
            print(f"{name:38} {1e3 * seconds:7.2f} ms {steps:6} steps {1e6 * seconds / steps:7.2f} us each")


SECTIONS = [cannonball, equations]
