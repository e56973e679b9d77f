"""The globe in a browser, watching the fleet."""

from __future__ import annotations

import json
import statistics
import subprocess

from harness import ROOT, Bench

AIRCRAFT = 50_000
SPEED = 10
SECONDS = 3
TARGET_MILLISECONDS = 8


def watch() -> dict[str, float]:
    """The script time of a frame, by the view."""
    words = [ROOT / "bench/globe.mjs", ROOT / "build/orrery", AIRCRAFT, SPEED, SECONDS]
    lines = subprocess.check_output(["node", *map(str, words)]).splitlines()
    return {row["view"]: row["milliseconds"] for row in map(json.loads, lines)}


def globe(bench: Bench) -> None:
    """The globe in Chromium, watching the fleet at ten times real time"""
    rounds = [watch() for _ in range(bench.runs)]
    for view in rounds[0]:
        times = [one[view] for one in rounds]
        time = statistics.median(times)
        print(
            f"{f'globe, {AIRCRAFT:,} aircraft, {view}':38} {time:7.2f} ms of script a frame"
            f"  ({min(times):.2f} to {max(times):.2f})  target {TARGET_MILLISECONDS}"
            f" {'met' if time < TARGET_MILLISECONDS else 'MISSED'}",
            flush=True,
        )


SECTIONS = [globe]
