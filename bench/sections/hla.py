"""The RTI, beside a bare TCP relay on loopback."""

from __future__ import annotations

import statistics
import subprocess
from collections.abc import Callable
from pathlib import Path

from harness import Bench, program


def numbers(path: Path, *arguments: object) -> list[float]:
    return [float(word) for word in subprocess.check_output([path, *map(str, arguments)]).split()]


def rate(path: Path, *arguments: object) -> Callable[[], float]:
    return lambda: numbers(path, *arguments)[0]


def rti(bench: Bench) -> None:
    """The RTI: deliveries, round trips and grants a second, as multiples of the relay's"""
    ours, relay = program("rti"), program("relay")
    for name, work, parties, count, relay_count, target in [
        ("64-byte updates, 1 to 1", "updates", 2, 3_000_000, 20_000_000, 0.1),
        ("64-byte updates, 1 to 4", "updates", 5, 1_000_000, 5_000_000, 0.15),
        ("round trips (1.2 times as long)", "round-trips", 2, 10_000, 10_000, 0.833),
        ("grants, 2 federates", "grants", 2, 15_000, 15_000, 0.7),
        ("grants, 8 federates", "grants", 8, 5_000, 5_000, 0.7),
        ("grants, 200 federates", "grants", 200, 200, 200, 0.7),
    ]:
        row = (name, rate(ours, work, parties, count), target)
        bench.compare(rate(relay, work, parties, relay_count), [row])


def regions(bench: Bench) -> None:
    """Region matching, with one overlap a send, among few and many subscribed regions"""
    path = program("rti")
    for count in (1_000, 100_000):
        runs = [numbers(path, "regions", count, 200_000) for _ in range(bench.runs)]
        sends, moves = (statistics.median(column) / 1e6 for column in zip(*runs))
        print(f"{f'{count:,} regions':38} {sends:7.3g} M sends/s {moves:7.3g} M moves/s", flush=True)


def endurance(_: Bench) -> None:
    """Ten million grants to two federates, once: peak memory after a tenth, and after all"""
    grants, early, late = numbers(program("rti"), "endurance", 2, 5_000_000)
    print(f"{'grants':38} {grants / 1e6:7.3g} M/s {early:,.0f} kB, then {late:,.0f} kB")


SECTIONS = [rti, regions, endurance]
