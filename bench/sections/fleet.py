"""Ships and aircraft."""

from __future__ import annotations

import statistics
import subprocess
import tempfile
from dataclasses import dataclass

from harness import ROOT, Bench, Case, meter, program

SCAN_SECONDS = 2

# Arenas grow until most aircraft have met another.
FIRST_SPANS = 4

# The aircraft start together, so their claims are renewed in waves; this many spans hold one.
TIMED_SPANS = 4

# For each number of aircraft: the range in km at which each has as many neighbours, and a span of
# simulated seconds that takes about as long.
SHAPES = {100: (500, 100_000), 10_000: (50, 1_000), 100_000: (16, 150)}


@dataclass(frozen=True)
class Flight:
    aircraft: int
    first_seconds: float
    span_seconds: float
    neighbours: float
    peak_bytes: int

    @property
    def speed(self) -> float:
        """Simulated seconds a second."""
        return SHAPES[self.aircraft][1] / self.span_seconds

    @property
    def nanoseconds(self) -> float:
        """For one aircraft and one simulated second."""
        return 1e9 / self.speed / self.aircraft


def fly(aircraft: int) -> Flight:
    kilometres, span = SHAPES[aircraft]
    words = [ROOT / "examples/fleet/fleet.yaml", aircraft, kilometres, span]
    words += [FIRST_SPANS, TIMED_SPANS]
    with tempfile.NamedTemporaryFile() as kilobytes:
        command = [*meter(kilobytes.name), program("fleet"), *words]
        first, *rest, neighbours = map(float, subprocess.check_output(map(str, command)).split())
        peak = int(kilobytes.read()) * 1024
    return Flight(aircraft, first, statistics.fmean(rest), neighbours, peak)


def verdict(name: str, value: float, target: float, most: bool = False) -> None:
    met = value <= target if most else value >= target
    bound = "at most" if most else "target"
    print(f"{name:46} {value:8.2f}  {bound} {target:<4} {'met' if met else 'MISSED'}", flush=True)


def fleet(bench: Bench) -> None:
    """The fleet once under way, with ranges that keep the number of neighbours equal"""
    rounds = [[fly(aircraft) for aircraft in SHAPES] for _ in range(bench.runs)]
    flights = [sorted(each, key=lambda flight: flight.speed)[bench.runs // 2] for each in zip(*rounds)]
    _, middle, large = flights
    kilometres, _ = SHAPES[middle.aircraft]
    words = [program("fleet"), "pairs", middle.aircraft, kilometres, 10 * bench.runs]
    scan, neighbours = map(float, subprocess.check_output(map(str, words)).split())

    for flight in flights:
        start = max(flight.first_seconds - FIRST_SPANS * flight.span_seconds, 0)
        print(
            f"{flight.aircraft:7,} aircraft: {flight.nanoseconds:5.1f} ns an aircraft and second,"
            f" {flight.neighbours:.3f} neighbours,"
            f" {start:.2f} s more for the start"
        )
    print(f"all pairs of 10,000: {scan * 1e3:.1f} ms a scan, {neighbours:.3f} neighbours")
    costs = [flight.nanoseconds for flight in flights]
    verdict("the dearest aircraft over the cheapest", max(costs) / min(costs), 2, most=True)
    verdict("100,000: times faster than real time", large.speed, 1)
    verdict("100,000: GB", large.peak_bytes / 1e9, 4, most=True)
    verdict("10,000: times faster than all pairs", middle.speed * scan / SCAN_SECONDS, 20)


def fleet_workers(bench: Bench) -> None:
    """100,000 aircraft for half an hour, with their start: two workers, as a multiple of one"""
    settings = ("aircraft=100000", f"range={SHAPES[100_000][0]} km")
    case = Case(ROOT / "examples/fleet/fleet.yaml", "30 min", settings)
    bench.compare(case.rate, [("2 workers", case.on("auto").rate, 1.7)])


SECTIONS = [fleet, fleet_workers]
