"""What it costs a run to be watched."""

from __future__ import annotations

import json
import re
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from harness import ROOT, Bench

MOST_RATIO = 1.1
ADDRESS = re.compile(rb"http://([\d.]+):(\d+)(/\w+/)")
CLOSING = re.compile(b"\x88\x02\x03\xe8$")


def subscribe(line: bytes, end: re.Pattern[bytes] = CLOSING) -> None:
    """Takes every table and throws it away, until the server closes or has sent that."""
    found = ADDRESS.search(line)
    assert found, line
    host, port, path = (part.decode() for part in found.groups())
    request = json.dumps({"type": "subscribe", "tables": ["*"]}).encode()
    with socket.create_connection((host, int(port))) as connection:
        connection.sendall(
            f"GET {path}feed HTTP/1.1\r\nHost: {host}:{port}\r\nUpgrade: websocket\r\n"
            "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode()
        )
        assert connection.recv(4096).startswith(b"HTTP/1.1 101")
        # A text frame whose mask is 0.
        connection.sendall(bytes([0x81, 0x80 | len(request), 0, 0, 0, 0]) + request)
        tail = b""
        while not end.search(tail) and (received := connection.recv(1 << 20)):
            tail = (tail + received[-64:])[-64:]


def wall_seconds(words: Sequence[object], digests: set[str], mode: str) -> float:
    """Of the whole command, which writes its results."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        command = [ROOT / "build/orrery", "run", *words, "--json", "--out", Path(folder) / "out"]
        command += [] if mode == "unwatched" else ["--live"]
        began = time.perf_counter()
        texts = [str(word) for word in command]
        with subprocess.Popen(texts, stdout=output, stderr=subprocess.PIPE) as run:
            if mode == "subscribed" and run.stderr:
                subscribe(next(line for line in run.stderr if b"http://" in line))
            run.communicate()
        seconds = time.perf_counter() - began
        output.seek(0)
        digests.add(json.load(output)["digest"])
        return seconds


def cases(bench: Bench) -> dict[str, list[object]]:
    def example(name: str, *words: str) -> list[object]:
        return [ROOT / f"examples/{name}/{name}.yaml", "--replications", "1", *words]

    line = bench.yardsticks.parent / "scenarios/line.yaml"
    return {
        "line": [line, "--replications", "1", "--until", "700 d"],
        "line, 20 replications": [line],
        "plants": example("plants"),
        "servos": example("three-servos", "--until", "60 s"),
        "aodv": example("aodv", "--until", "20000 s"),
        "PHOLD": example("phold", "--until", "1000 s"),
        "fleet": example("fleet"),
        "fleet of 50,000": example(
            "fleet", "--set", "aircraft=50000", "--set", "range=20km", "--until", "8000 s"
        ),
    }


def live(bench: Bench) -> None:
    """A run with --live, as a multiple of its wall time without: alone, and with a subscriber"""
    for name, words in cases(bench).items():
        digests: set[str] = set()
        modes = ("unwatched", "alone", "subscribed")
        base, *columns = bench.in_turn(*(partial(wall_seconds, words, digests, m) for m in modes))
        ratios = [statistics.median(a / b for a, b in zip(column, base)) for column in columns]
        met = max(ratios) <= MOST_RATIO and len(digests) == 1
        print(
            f"{name:26} {statistics.median(base):6.2f} s {ratios[0]:7.2f} {ratios[1]:7.2f}"
            f"  at most {MOST_RATIO} {'met' if met else 'MISSED'}"
            f"{'' if len(digests) == 1 else ': the digests differ'}",
            flush=True,
        )


SECTIONS = [live]
