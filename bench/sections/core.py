"""The kernel, the engines and the factory line."""

from __future__ import annotations

import shutil
import statistics
from dataclasses import replace
from functools import partial

from harness import ROOT, Bench, Case, Row

PARALLEL_MODES = ["buckets", "breathing-buckets", "time-warp", "breathing-warp"]


def phold(until: str, *settings: str) -> Case:
    return Case(ROOT / "examples/phold/phold.yaml", until, settings)


def stress(until: str, *settings: str) -> Case:
    return Case(ROOT / "bench/stress.yaml", until, settings)


SMALL = phold("2000 s")
ZERO = phold("2000 s", "lookahead=0")
LARGE = phold("10 s", "entities=1048576", "events=1")
LARGE_ENTITIES = ("ballast=1000000", "entities=64", "events=64")
STRESSES = {
    "PHOLD small": SMALL,
    "PHOLD zero": ZERO,
    "PHOLD large": LARGE,
    "constant delays": stress("3000 s", "delay=1 s"),
    "delays over 7 decades": stress("60 s", "decades=7", "lookahead=0"),
    "65,536 far timers": stress("3000 s", "far_timers=64"),
    "a cancellation an event": stress("2000 s", "watchdog=true"),
    "1 MB entities": stress("2000 s", *LARGE_ENTITIES),
    "1 MB entities, no lookahead": stress("1000 s", *LARGE_ENTITIES, "lookahead=0"),
    "one hot entity": stress("2000 s", "hot=0.5"),
    "uneven load": stress("500 s", "heavy=0.25", "work=1000"),
    "8 entities": stress("500000 s", "entities=8", "events=4"),
}


def kernel(bench: Bench) -> None:
    """PHOLD, as multiples of the plain program's rate on the same shape (Y)"""
    for name, case, shape, alone, together in [
        ("small", SMALL, (1024, 16, 0.1, 2000), 0.8, 1.3),
        ("zero", ZERO, (1024, 16, 0, 2000), 0.8, 1.1),
        ("large", LARGE, (1048576, 1, 0.1, 10), 1.8, 2.6),
    ]:
        rows: list[Row] = [(f"{name}, 1 worker", case.rate, alone)]
        rows.append((f"{name}, 2 workers", case.on("auto").rate, together))
        bench.compare(partial(bench.y, *shape), rows)
    print(f"{'large, bytes an entity':38} {LARGE.run().peak_bytes / 1048576:7.0f}      at most 300")


def processes(bench: Bench) -> None:
    """M/M/1: customers a second, as a multiple of Y on the small shape"""
    customers = 30_000_000
    case = Case(ROOT / "examples/mm1/mm1.yaml", settings=[f"customers={customers}"])
    bench.compare(bench.y_small, [("M/M/1", lambda: customers / case.run().seconds, 0.9)])


def line(bench: Bench) -> None:
    """The ten-machine line: parts a second, as a multiple of SimPy's"""

    def parts() -> float:
        result = Case(bench.yardsticks.parent / "scenarios/line.yaml", options=()).run()
        count = result.report["metrics"]["done.count"]["mean"] * result.report["replications"]
        return float(count) / result.seconds

    bench.compare(bench.simpy, [("line", parts, 50)])


def layouts() -> list[tuple[str, int, int]]:
    return [("threads", 2, 1)] + ([("ranks", 1, 2)] if shutil.which("mpiexec") else [])


def work(bench: Bench) -> None:
    """PHOLD with 10 us of work an event: two workers, as a multiple of one"""
    case = phold("10 s", "work=10 us")
    rows: list[Row] = [
        (f"{mode}, 2 {name}", case.on(mode, workers, ranks).rate, 1.85)
        for name, workers, ranks in layouts()
        for mode in PARALLEL_MODES
    ]
    bench.compare(case.rate, rows)


def modes(bench: Bench) -> None:
    """Every mode on two workers, in millions of events a second; auto should reach 0.9 of the best"""
    names = ["sequential", *PARALLEL_MODES, "auto"]
    print(f"{'':28}", *(f"{name.replace('breathing', 'b.'):>10}" for name in names), " auto/best")
    for title, case in STRESSES.items():
        usable = [name for name in names if name != "buckets" or "lookahead=0" not in case.settings]
        columns = bench.in_turn(*(case.on(name).rate for name in usable))
        rates = {name: statistics.median(column) / 1e6 for name, column in zip(usable, columns)}
        best = max(rate for name, rate in rates.items() if name != "auto")
        cells = (f"{rates[name]:10.1f}" if name in rates else f"{'-':>10}" for name in names)
        print(f"{title:28}", *cells, f"{rates['auto'] / best:10.2f}", flush=True)


def growth(_: Bench) -> None:
    """Ten times the run length and the entities, once each: rate and peak memory"""
    huge = phold("5 s", "entities=10485760", "events=1")
    for title, case in [
        ("small, time-warp", SMALL.on("time-warp")),
        ("the same, ten times as long", replace(SMALL, until="20000 s").on("time-warp")),
        ("small, 4 workers, buckets", SMALL.on("buckets", 4)),
        ("small, 4 workers, time-warp", SMALL.on("time-warp", 4)),
        ("10,485,760 entities, 1 worker", huge),
        ("10,485,760 entities, 2 workers", huge.on("auto")),
    ]:
        result = case.run()
        print(f"{title:38} {result.rate / 1e6:7.1f} M/s {result.peak_bytes / 1e6:8.1f} MB", flush=True)


def costs(bench: Bench) -> None:
    """What a round and a message cost between two workers"""
    # Nearly every window of this one holds a single event.
    sparse = phold("100000 s", "entities=2", "events=1", "lookahead=1 us")
    for name, workers, ranks in layouts():
        cases = [sparse, phold("1000 s", "remote=0"), phold("1000 s", "remote=1")]
        columns = bench.in_turn(*(case.on("buckets", workers, ranks).rate for case in cases))
        rounds, local, remote = (statistics.median(column) for column in columns)
        # With remote=1, half of all events are messages, and two workers spend the extra time.
        print(f"2 {name:8} {1e6 / rounds:5.2f} us a round {4e9 * (1 / remote - 1 / local):6.1f} ns a message")


SECTIONS = [kernel, processes, line, work, modes, growth, costs]
