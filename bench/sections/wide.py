"""Whole commands as a user waits for them: start-up, small scenarios, large inputs and results."""

from __future__ import annotations

import datetime
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from harness import ROOT, Bench, meter

TARGET_MS = 50
ROWS = 1_000_000
LINES = 25_000  # of four components

# One run of one case of each library. The examples as they stand are often whole studies.
SMALL = {
    "flow": ("bank/bank", "2 d"),
    "shop": ("plants/plant-a", "14 d"),
    "logistics": ("workshop/workshop", "2 d"),
    "stock and orders": ("plants/plant-b", "14 d"),
    "dynamics": ("refrigerator/refrigerator", "120 s"),
    "real time": ("p-control/p-control", "10 s"),
    "networks": ("aodv/aodv", "20.4 s"),
    "missions": ("airspace/airspace", "5 min"),
    "a user's C, compiled before": ("servo/servo", "1 s"),
}

STATIONS = [
    "s{0}: {{type: source, every: {{exponential: 1 min}}, to: q{0}}}",
    "q{0}: {{type: queue, to: m{0}}}",
    "m{0}: {{type: machine, time: {{uniform: [30 s, 60 s]}}, to: d{0}}}",
    "d{0}: {{type: sink}}",
]


def timed(folder: Path, *words: object, meter: Sequence[str] = ()) -> float:
    """Seconds on the wall. A requirement may fail."""
    shutil.rmtree(folder / "out", ignore_errors=True)
    command = [*meter, *(str(word) for word in (ROOT / "build/orrery", *words))]
    began = time.perf_counter()
    status = subprocess.call(command, cwd=folder, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - began
    if status not in (0, 1):
        raise subprocess.CalledProcessError(status, command)
    return seconds


def milliseconds(bench: Bench, folder: Path, *words: object) -> float:
    timed(folder, *words)
    return 1e3 * statistics.median(timed(folder, *words) for _ in range(bench.runs))


def small(bench: Bench) -> None:
    """Start-up, and a small scenario of each library with its results folder"""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print(f"{'orrery --version':38} {milliseconds(bench, folder, '--version'):7.1f} ms")
        for library, (example, until) in SMALL.items():
            words = ["--until", until, "--replications", "1", "--out", "out"]
            taken = milliseconds(bench, folder, "run", ROOT / f"examples/{example}.yaml", *words)
            verdict = "met" if taken < TARGET_MS else "MISSED"
            print(f"{library:38} {taken:7.1f} ms  target {TARGET_MS} {verdict}", flush=True)


def examples(bench: Bench) -> None:
    """Each example as it stands: with --json, and with its results folder"""
    with tempfile.TemporaryDirectory() as name:
        for file in sorted((ROOT / "examples").glob("*/*.yaml")):
            if file.stem != file.parent.name:
                continue
            alone, written = (
                milliseconds(bench, Path(name), "run", file, "--offline", *words)
                for words in (["--json"], ["--out", "out"])
            )
            print(f"{file.stem:38} {alone:7.1f} ms {written:7.1f} ms", flush=True)


def one_entity(_: Path) -> Iterator[str]:
    """100,000 components in one entity"""
    yield "until: 10 min\ncomponents:"
    yield from (f"  {station.format(line)}" for line in range(LINES) for station in STATIONS)


def many_entities(_: Path) -> Iterator[str]:
    """100,000 components in 25,000 entities"""
    yield "until: 10 min\nentities:"
    for line in range(LINES):
        yield f"  e{line}:\n    components:"
        yield from (f"      {station.format('')}" for station in STATIONS)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with path.open("w") as file:
        file.writelines(f"{line}\n" for line in lines)


def order_rows() -> Iterator[str]:
    draw = random.Random(1)
    yield "order,product,quantity,release,due"
    for row in range(ROWS):
        release = datetime.datetime(2027, 1, 4) + datetime.timedelta(seconds=30 * row)
        due = release + datetime.timedelta(hours=2)
        yield f"SO-{row},p{draw.randrange(50)},{draw.randint(1, 3)},{release},{due}"


def orders(folder: Path) -> Iterator[str]:
    """a million dated orders from CSV"""
    write_lines(folder / "orders.csv", order_rows())
    yield """start: 2027-01-04
until: 360 d
components:
  orders: {type: orders, list: {file: orders.csv}, to: backlog}
  backlog: {type: queue, order: edd, to: work}
  work: {type: machine, count: 2, time: {exponential: 20 s}, to: done}
  done: {type: sink}"""


def time_rows() -> Iterator[str]:
    draw = random.Random(1)
    yield "time (s)"
    yield from (f"{draw.lognormvariate(3, 0.4):.2f}" for _ in range(ROWS))


def measured_times(folder: Path) -> Iterator[str]:
    """a million times from CSV, ten variants"""
    write_lines(folder / "times.csv", time_rows())
    yield """until: 1 h
components:
  door: {type: source, to: work}
  work: {type: machine, time: {empirical: {file: times.csv, column: time}}, to: done}
  done: {type: sink}
sweep: {work.count: [2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}"""


def one_line(*keys: str) -> Iterator[str]:
    yield from (*keys, "components:")
    yield from (f"  {station.format('')}" for station in STATIONS)


def samples(_: Path) -> Iterator[str]:
    """1.7 M sampled points"""
    return one_line("until: 300 d", "record: {signals: [q.length, m.busy], every: 30 s}")


def sampled_entities(_: Path) -> Iterator[str]:
    """100 entities, each sampled 14,400 times"""
    signals = ", ".join(f"e{line}.q.length" for line in range(100))
    yield f"until: 10 d\nrecord: {{signals: [{signals}], every: 1 min}}\nentities:"
    for line in range(100):
        yield f"  e{line}:\n    components:"
        yield from (f"      {station.format('')}" for station in STATIONS)


def replications(_: Path) -> Iterator[str]:
    """50,000 short replications"""
    return one_line("until: 1 h", "replications: 50000")


def variants(_: Path) -> Iterator[str]:
    """a sweep of 10,000 short runs"""
    times = ", ".join(f"{10_000 + 4 * step} ms" for step in range(10_000))
    return one_line("until: 1 h", f"sweep: {{m.time: [{times}]}}")


LARGE = (one_entity, many_entities, orders, measured_times, samples, replications, variants)


def large(_: Bench) -> None:
    """Large inputs and results, one run each: with --json, and with the results folder"""
    for scenario in LARGE:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_lines(folder / "large.yaml", scenario(folder))
            alone = timed(folder, "run", "large.yaml", "--json")
            written = timed(folder, "run", "large.yaml", "--out", "out", meter=meter("peak"))
            peak = 1024 * int((folder / "peak").read_text())
            size = sum(file.stat().st_size for file in (folder / "out").iterdir())
        print(
            f"{scenario.__doc__:38} {alone:7.2f} s {written:7.2f} s"
            f" {peak / 1e6:6.0f} MB of memory {size / 1e6:5.0f} MB written",
            flush=True,
        )


SECTIONS = [small, examples, large]
