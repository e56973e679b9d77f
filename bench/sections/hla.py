"""The RTI, beside a bare TCP relay on loopback."""

from __future__ import annotations

import os
import statistics
import subprocess
from collections.abc import Callable

from harness import Bench, meter, program

# A round trip may take 1.2 times the relay's.
WAITS = [
    ("round trips", "round-trips", 2, 10_000, 0.833),
    ("grants, 2 federates", "grants", 2, 15_000, 0.7),
    ("grants, 8 federates", "grants", 8, 5_000, 0.7),
    ("grants, 200 federates", "grants", 200, 200, 0.7),
]


def numbers(*command: object) -> list[float]:
    return [float(word) for word in subprocess.check_output(list(map(str, command))).split()]


def rate(*command: object) -> Callable[[], float]:
    return lambda: numbers(*command)[0]


def rti(bench: Bench) -> None:
    """The RTI: deliveries, round trips and grants a second, as multiples of the relay's"""
    ours, relay = program("rti"), program("relay")
    for readers, target in [(1, 0.1), (4, 0.15)]:
        work = ("updates", 1 + readers)
        row = (f"64-byte updates, 1 to {readers}", rate(ours, *work, 4_000_000 // readers), target)
        bench.compare(rate(relay, *work, 20_000_000 // readers), [row])
    for name, *wait, target in WAITS:
        bench.compare(rate(relay, *wait), [(name, rate(ours, *wait), target)])


def rti_one_core(bench: Bench) -> None:
    """The same waits on one core, where the scheduler's placing of threads plays no part"""
    pin = ("taskset", "-c", min(os.sched_getaffinity(0)))
    for name, *work, target in WAITS:
        row = (name, rate(*pin, program("rti"), *work), target)
        bench.compare(rate(*pin, program("relay"), *work), [row])


def regions(bench: Bench) -> None:
    """Region matching, with one overlap a send, among few and many subscribed regions"""
    path = program("rti")
    for count in (1_000, 100_000):
        runs = [numbers(path, "regions", count, 200_000) for _ in range(bench.runs)]
        sends, moves = (statistics.median(column) / 1e6 for column in zip(*runs))
        print(f"{f'{count:,} regions':38} {sends:7.3g} M sends/s {moves:7.3g} M moves/s", flush=True)


def endurance(_: Bench) -> None:
    """Ten million grants to two federates, once: peak memory after a tenth, and after all"""
    grants, early, late = numbers(*meter("/dev/null"), program("rti"), "endurance", 2, 5_000_000)
    print(f"{'grants':38} {grants / 1e6:7.3g} M/s {early:,.0f} kB, then {late:,.0f} kB")


SECTIONS = [rti, rti_one_core, regions, endurance]
