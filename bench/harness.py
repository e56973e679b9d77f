"""What all benchmarks share: running a scenario or a program, and ratios to a yardstick."""

from __future__ import annotations

import json
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


def program(name: str) -> Path:
    """Builds bench/programs/NAME.c."""
    command = ["cmake", "--build", str(ROOT / "build"), "--target", f"bench_{name}"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return ROOT / "build" / f"bench_{name}"


def meter(file: str) -> list[str]:
    """Goes before a command, to write its peak of resident kilobytes to the file. A direct child's
    peak would start from Python's own."""
    return ["/usr/bin/time", "-q", "-f", "%M", "-o", file]


@dataclass(frozen=True)
class Result:
    report: dict[str, Any]
    peak_bytes: int

    @property
    def seconds(self) -> float:
        return float(self.report["run_seconds"])

    @property
    def rate(self) -> float:
        return float(self.report["events"]) / self.seconds


@dataclass(frozen=True)
class Case:
    scenario: Path
    until: str | None = None
    settings: Sequence[str] = ()
    sync: str = "auto"
    workers: int = 1
    ranks: int = 1
    options: Sequence[str] = ("--replications", "1")

    def on(self, sync: str, workers: int = 2, ranks: int = 1) -> Case:
        return replace(self, sync=sync, workers=workers, ranks=ranks)

    def run(self) -> Result:
        command = ["mpiexec", "-n", str(self.ranks)] if self.ranks > 1 else []
        command += [str(ROOT / "build/orrery"), "run", str(self.scenario), "--json", *self.options]
        command += ["--sync", self.sync, "--workers", str(self.workers)]
        command += ["--until", self.until] if self.until else []
        command += [word for setting in self.settings for word in ("--set", setting)]
        with tempfile.NamedTemporaryFile() as kilobytes:
            command = [*meter(kilobytes.name), *command]
            output = subprocess.check_output(command, stdin=subprocess.DEVNULL)
            return Result(json.loads(output), int(kilobytes.read()) * 1024)

    def rate(self) -> float:
        return self.run().rate


class Bench:
    def __init__(self, runs: int, yardsticks: Path, folder: Path) -> None:
        self.runs = runs
        self.yardsticks = yardsticks
        self.plain = folder / "phold_plain"
        source = yardsticks / "phold_plain.c"
        subprocess.run(["cc", "-O3", "-march=native", source, "-lm", "-o", self.plain], check=True)

    def y(self, *shape: object) -> float:
        return float(subprocess.check_output([self.plain, *map(str, shape)]))

    def y_small(self) -> float:
        return self.y(1024, 16, 0.1, 2000)

    def simpy(self) -> float:
        # Debian's own Python is the one that finds its package python3-simpy3.
        output = subprocess.check_output(["/usr/bin/python3", self.yardsticks / "line_simpy.py"])
        return float(output.split(b"parts_per_cpu_second:")[1].split()[0])

    def in_turn(self, *measures: Callable[[], float]) -> list[list[float]]:
        """The measures take turns, so that each round of them sees the same machine."""
        rounds = [[measure() for measure in measures] for _ in range(self.runs)]
        return [list(column) for column in zip(*rounds)]

    def compare(self, ruler: Callable[[], float], rows: Sequence[Row]) -> None:
        base, *columns = self.in_turn(ruler, *(measure for _, measure, _ in rows))
        for (name, _, target), values in zip(rows, columns):
            ratios = [value / unit for value, unit in zip(values, base)]
            ratio = statistics.median(ratios)
            print(
                f"{name:38} {statistics.median(values) / 1e6:7.3g} M/s {ratio:7.2f}"
                f"  ({min(ratios):.2f} to {max(ratios):.2f})  target {target:<4}"
                f" {'met' if ratio >= target else 'MISSED'}",
                flush=True,
            )


Row = tuple[str, Callable[[], float], float]
