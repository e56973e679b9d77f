"""The gateway under load, with the RTI, the sender and the receiver on the same machine."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, Bench, program

ORRERY = ROOT / "build/orrery"
TARGET = 100_000
LONGEST_LAG = 0.1


@contextmanager
def serving(sign: str, *arguments: str) -> Iterator[str]:
    """Runs a command of Orrery, and gives the address on its first line that has the sign."""
    pipe = subprocess.PIPE
    with subprocess.Popen([ORRERY, *arguments], stdout=pipe, stderr=subprocess.STDOUT, text=True) as process:
        try:
            assert process.stdout
            line = next(line for line in process.stdout if sign in line.lower())
            yield re.findall(r"127\.0\.0\.1:\d+", line)[0]
        finally:
            process.terminate()
            process.communicate()


@dataclass(frozen=True)
class Load:
    rate: int
    entities: int = 10_000
    bundle: int = 0
    back_to_dis: bool = False

    def run(self, driver: Path) -> str:
        with ExitStack() as stack:
            rti = stack.enter_context(serving("listening", "rti", "--listen", "127.0.0.1:0"))
            command = [str(word) for word in (driver, self.rate, self.entities, self.bundle)]
            command += [] if self.back_to_dis else [rti]
            pipe = subprocess.PIPE
            process = stack.enter_context(subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True))
            assert process.stdout
            gateway = ["gateway", "--rti", rti, "--listen", "127.0.0.1:0"]
            gateway += ["--to", process.stdout.readline().strip()]
            gateway += ["--bundle", f"{self.bundle}B"] if self.bundle else []
            if self.back_to_dis:
                stack.enter_context(serving("carrying", *gateway))
            address = stack.enter_context(serving("carrying", *gateway))
            sent, counted, rate, lag = map(float, process.communicate(address + "\n")[0].split())
        held = counted == sent and rate > 0.98 * self.rate and lag < LONGEST_LAG
        return (
            f"{rate:11,.0f}/s {rate / TARGET:5.1f} x target, {sent - counted:,.0f} lost,"
            f" the last {lag * 1000:.0f} ms late: {'held' if held else 'NOT HELD'}"
        )


def gateway(bench: Bench) -> None:
    """Entity States a second through the gateway; the target is 100,000 with none lost"""
    driver = program("gateway")
    loads = [
        ("to a federate", Load(TARGET)),
        ("the same, 100,000 entities", Load(TARGET, entities=100_000)),
        ("to a federate, faster", Load(3 * TARGET)),
        ("the same, 8 in a datagram", Load(10 * TARGET, bundle=1408)),
        ("to DIS again", Load(TARGET, back_to_dis=True)),
        ("the same, 8 in a datagram", Load(6 * TARGET, bundle=1408, back_to_dis=True)),
    ]
    for name, load in loads:
        for _ in range(min(bench.runs, 3) if load == Load(TARGET) else 1):
            print(f"{name:28}{load.run(driver)}", flush=True)


SECTIONS = [gateway]
