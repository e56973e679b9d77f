"""DIS: the codec, a capture as JSON, and a listener under load."""

from __future__ import annotations

import re
import signal
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from harness import ROOT, Bench, Row, program

ORRERY = ROOT / "build/orrery"
CAPTURED = 20_000
ENTITIES = 100_000
RATE = 200_000


def dis_codec(bench: Bench) -> None:
    """Entity State PDUs a second, as a multiple of Y on the small shape"""
    dis = program("dis")

    def rate(way: str, records: int) -> float:
        return float(subprocess.check_output([dis, way, str(records)]))

    rows: list[Row] = [
        (f"{way}, {records} records", partial(rate, way, records), target)
        for records, target in [(0, 1.3), (4, 0.7)]
        for way in ["decode", "encode"]
    ]
    bench.compare(bench.y_small, rows)


def dis_capture(bench: Bench) -> None:
    """A capture as JSON lines: PDUs a second, as a multiple of `tshark -T ek`"""

    def rate(*command: str | Path) -> float:
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        return CAPTURED / (time.perf_counter() - start)

    with tempfile.TemporaryDirectory() as folder:
        pdus, capture = Path(folder, "pdus"), Path(folder, "capture.pcap")
        subprocess.run([program("dis"), "capture", pdus], check=True)
        subprocess.run([ORRERY, "dis", "decode", pdus, "--out", capture], check=True)
        bench.compare(
            partial(rate, "tshark", "-n", "-T", "ek", "-r", capture),
            [("dis decode", partial(rate, ORRERY, "dis", "decode", capture), 20)],
        )


def dis_listener(bench: Bench) -> None:
    """`dis listen` follows 100,000 entities at 200,000 PDUs a second, one in each datagram"""
    dis = program("dis")
    limit = int(Path("/proc/sys/net/core/rmem_max").read_text())
    for _ in range(bench.runs):
        command: list[str | Path] = [ORRERY, "dis", "listen", "127.0.0.1:0", "--format", "table"]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as listener:
            assert listener.stderr
            address = listener.stderr.readline().split()[2].rstrip(";")
            try:
                sent, rate = map(int, subprocess.check_output([dis, "send", address, str(RATE)]).split())
            finally:
                listener.send_signal(signal.SIGINT)
            heading = listener.communicate()[0].partition("\n")[0]
        entities, heard = map(int, re.findall(r"\d+", heading)[:2])
        met = entities == ENTITIES and heard == sent and rate > 0.99 * RATE
        print(
            f"{rate:,} a second, {entities:,} entities, {sent - heard:,} lost of {sent:,}"
            f" (rmem_max {limit:,})  target none lost {'met' if met else 'MISSED'}",
            flush=True,
        )


SECTIONS = [dis_codec, dis_capture, dis_listener]
