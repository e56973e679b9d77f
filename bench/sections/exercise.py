"""A scenario in a DIS exercise: how much goes out and comes in, in real time."""

from __future__ import annotations

import json
import re
import socket
import statistics
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import ROOT, Bench, Case, program

SCENARIO = ROOT / "bench/exercise.yaml"
AIRCRAFT = 100_000
SECONDS = 15
ENTITIES = 100_000
RATE = 100_000


@contextmanager
def sink() -> Iterator[str]:
    """The setting that sends to a socket which nobody reads."""
    with socket.socket(type=socket.SOCK_DGRAM) as taker:
        taker.bind(("127.0.0.1", 0))
        yield f"dis.address=127.0.0.1:{taker.getsockname()[1]}"


def exercise_out(bench: Bench) -> None:
    """Aircraft that one core keeps in an exercise in real time, at the usual thresholds"""
    with sink() as address:
        for name, options, settings, target in [
            ("one PDU a datagram", ["--speed", "max"], [], 500_000),
            ("bundled", ["--speed", "max"], ["dis.bundle=1400"], 1_000_000),
            ("the model alone", ["--offline"], [], 1_000_000),
        ]:
            settings += [address, "dis.listen=none", f"aircraft={AIRCRAFT}"]
            case = Case(SCENARIO, f"{SECONDS} s", settings, options=options)
            seconds = statistics.median(case.run().seconds for _ in range(bench.runs))
            count = AIRCRAFT * SECONDS / seconds
            verdict = "met" if count >= target else "MISSED"
            print(f"{name:20} {count:12,.0f} aircraft  target {target:,} {verdict}", flush=True)


def exercise_in(bench: Bench) -> None:
    """100,000 outside entities, all within a radar's range, report once a second each"""
    dis = program("dis")
    for _ in range(bench.runs):
        with sink() as address:
            command: list[str | Path] = ["/usr/bin/time", "-f", "%U %S %M", ROOT / "build/orrery"]
            command += ["run", SCENARIO, "--json", "--until", "4 s", "--workers", "1"]
            command += ["--set", address, "--set", "dis.listen=127.0.0.1:0"]
            pipe = subprocess.PIPE
            with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as run:
                assert run.stderr
                listener = run.stderr.readline().split()[-1]
                sent = int(subprocess.check_output([dis, "send", listener, str(RATE)]).split()[0])
                report, notes = run.communicate()
        metrics = json.loads(report)["metrics"]
        lost = sent - round(metrics["dis.dis.states"]["mean"])
        seen = round(metrics["tower.proxies.discoveries"]["mean"])
        user, system, kilobytes = map(float, notes.split()[-3:])
        lag = re.findall(r"lag was (.*) at most", notes)[0]
        print(
            f"{seen:,} seen, {lost:,} lost of {sent:,}, lag {lag} at most;"
            f" {sent / (user + system):,.0f} PDUs a CPU second, {kilobytes / 1e3:.0f} MB"
            f"  target none lost {'met' if lost == 0 and seen >= ENTITIES else 'MISSED'}",
            flush=True,
        )


SECTIONS = [exercise_out, exercise_in]
