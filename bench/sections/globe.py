"""The globe in a browser, watching the fleet."""

from __future__ import annotations

import json
import statistics
import subprocess

from harness import ROOT, Bench

AIRCRAFT = 50_000
SPEED = 10
TARGET_MILLISECONDS = 8


def globe(bench: Bench) -> None:
    """The globe in Chromium, watching the fleet at ten times real time"""
    words = [ROOT / "bench/globe.mjs", AIRCRAFT, SPEED, bench.runs]
    output = subprocess.check_output(["node", *map(str, words)])
    rows = [json.loads(line) for line in output.splitlines()]
    for view in dict.fromkeys(row["view"] for row in rows):
        times = [row["milliseconds"] for row in rows if row["view"] == view]
        time = statistics.median(times)
        print(
            f"{f'{AIRCRAFT:,} aircraft, {view}':38} {time:7.2f} ms of script a frame"
            f"  ({min(times):.2f} to {max(times):.2f})  target {TARGET_MILLISECONDS}"
            f" {'met' if time < TARGET_MILLISECONDS else 'MISSED'}",
            flush=True,
        )


SECTIONS = [globe]
