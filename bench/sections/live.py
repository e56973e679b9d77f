"""What it costs a run to be watched."""

from __future__ import annotations

import json
import os
import pty
import re
import signal
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from harness import ROOT, Bench
from sections import wide

ORRERY = ROOT / "build/orrery"
MOST_RATIO = 1.1
MODES = ("unwatched", "alone", "subscribed")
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


def command(words: Sequence[object], folder: str, watched: bool) -> list[str]:
    live = ["--live"] if watched else []
    return [str(word) for word in (ORRERY, "run", *words, "--out", Path(folder) / "out", *live)]


def in_script(words: Sequence[object], digests: set[str], mode: str, ranks: int) -> float:
    """Seconds of the whole command, which writes its results."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        texts = ["mpiexec", "-n", str(ranks)] if ranks > 1 else []
        texts += command([*words, "--json"], folder, mode != "unwatched")
        began = time.perf_counter()
        pipes = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": subprocess.PIPE}
        with subprocess.Popen(texts, **pipes) as run:
            if mode == "subscribed" and run.stderr:
                subscribe(next(line for line in run.stderr if b"http://" in line))
            run.communicate()
        seconds = time.perf_counter() - began
        output.seek(0)
        digests.add(json.load(output)["digest"])
        return seconds


def on_terminal(words: Sequence[object], watched: bool) -> float:
    """Seconds until the summary is printed. There the page always gets the run's last picture, and
    the command goes on serving it."""
    screen, terminal = pty.openpty()
    with tempfile.TemporaryDirectory() as folder, open(screen, "rb") as lines:
        began = time.perf_counter()
        texts = command(words, folder, watched)
        with subprocess.Popen(texts, stdout=terminal, stderr=subprocess.DEVNULL) as run:
            os.close(terminal)
            if watched:
                threading.Thread(target=subscribe, args=[next(lines)]).start()
            next(line for line in lines if b"report.html" in line)
            seconds = time.perf_counter() - began
            run.send_signal(signal.SIGINT)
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


def median_ratio(column: Sequence[float], base: Sequence[float]) -> float:
    return statistics.median(a / b for a, b in zip(column, base))


def report(name: str, base: Sequence[float], ratios: Sequence[float], digests: set[str]) -> None:
    met = max(ratios) <= MOST_RATIO and len(digests) == 1
    print(
        f"{name:40} {statistics.median(base):6.2f} s {''.join(f'{r:7.2f}' for r in ratios):21}"
        f"  at most {MOST_RATIO} {'met' if met else 'MISSED'}"
        f"{'' if len(digests) == 1 else ': the digests differ'}",
        flush=True,
    )


def compare(bench: Bench, name: str, words: Sequence[object], ranks: int = 1) -> None:
    digests: set[str] = set()
    base, *columns = bench.in_turn(*(partial(in_script, words, digests, m, ranks) for m in MODES))
    ratios = [median_ratio(column, base) for column in columns]
    if ranks == 1:
        shown, plain = bench.in_turn(*(partial(on_terminal, words, w) for w in (True, False)))
        ratios.append(median_ratio(shown, plain))
    report(name, base, ratios, digests)


def live(bench: Bench) -> None:
    """Wall time with --live over that without: alone, with a subscriber, the same on a terminal"""
    for name, words in cases(bench).items():
        compare(bench, name, words)


def compare_large(bench: Bench, ranks: int, *scenarios: Callable[[Path], Iterator[str]]) -> None:
    for scenario in scenarios:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "large.yaml"
            wide.write_lines(file, scenario(file.parent))
            compare(bench, str(scenario.__doc__), [file], ranks)


def live_large(bench: Bench) -> None:
    """The same for large models and results"""
    compare_large(bench, 1, wide.one_entity, wide.many_entities, wide.samples)


def live_ranks(bench: Bench) -> None:
    """The same on two MPI ranks, which have no terminal"""
    for name in ("line, 20 replications", "PHOLD"):
        compare(bench, name, cases(bench)[name], 2)
    compare_large(bench, 2, wide.samples, wide.replications, wide.sampled_entities)


SECTIONS = [live, live_large, live_ranks]
