"""What it costs a federation to be watched."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from harness import ROOT, Bench
from sections import federation
from sections.live import MODES, ORRERY, median_ratio, report, subscribe

ROUND_TRIP = 0.004
FAR_STUDIES = [("30 s", 320), ("5 min", 128), ("5 min", 20), ("30 min", 20)]


def output_of(mode: str, words: Sequence[str]) -> bytes:
    live = [] if mode == "unwatched" else ["--live"]
    with tempfile.TemporaryFile() as output:
        texts = [str(ORRERY), *words, *live]
        with subprocess.Popen(texts, cwd=ROOT, stdout=output, stderr=subprocess.PIPE) as run:
            for line in run.stderr or ():
                if mode == "subscribed" and b"http://" in line:
                    threading.Thread(target=subscribe, args=[line]).start()
        output.seek(0)
        return output.read()


def together(commands: Sequence[Sequence[str]], digests: set[str], mode: str) -> float:
    """Seconds until all have ended. The first prints the result."""
    began = time.perf_counter()
    with ThreadPoolExecutor() as pool:
        result, *_ = pool.map(partial(output_of, mode), commands)
    seconds = time.perf_counter() - began
    digests.add(json.loads(result)["digest"])
    return seconds


def compare(bench: Bench, name: str, *commands: Sequence[str]) -> None:
    digests: set[str] = set()
    base, *columns = bench.in_turn(*(partial(together, commands, digests, m) for m in MODES))
    report(name, base, [median_ratio(column, base) for column in columns], digests)


def live_federation(bench: Bench) -> None:
    """A federation with --live over one without: alone, and with a subscriber at each page"""
    for name, words, *_ in federation.CASES:
        compare(bench, name, ["federation", "run", *words, "--json"])


@contextmanager
def server(*words: object) -> Iterator[str]:
    """Gives the address at which it listens."""
    texts = [str(word) for word in words]
    with subprocess.Popen(texts, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        assert process.stdout
        try:
            address = process.stdout.readline().split()[-1].decode()
            threading.Thread(target=process.stdout.read).start()
            yield address
        finally:
            process.terminate()


def live_far(bench: Bench) -> None:
    """The same for two sites, of which one is a round trip of 4 ms from the RTI"""
    with (
        server(ORRERY, "rti", "--listen", "127.0.0.1:0") as near,
        server(sys.executable, ROOT / "bench/slow_link.py", near, ROUND_TRIP / 2) as far,
    ):
        for until, runs in FAR_STUDIES:
            study = ["run", "bench/loop.yaml", "--until", until, "--replications", str(runs)]
            here = [*study, "--federate", "a", "--rti", near, "--json"]
            there = [*study, "--federate", "b", "--rti", far, "--site-only"]
            compare(bench, f"{runs} runs of {until}", here, there)


SECTIONS = [live_federation, live_far]
