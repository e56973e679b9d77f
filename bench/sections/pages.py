"""The live page and the report in a browser, for large models."""

from __future__ import annotations

import json
import subprocess

from harness import ROOT, Bench


def pages(_: Bench) -> None:
    """Large models in Chromium: the page's processor time in ms, in scripts and in all"""
    print(f"{'':38} {'first picture':>13} {'a frame':>13}")
    with subprocess.Popen(["node", ROOT / "bench/pages.mjs"], stdout=subprocess.PIPE) as node:
        for row in map(json.loads, node.stdout or []):
            line = f"{row['name']:38} {row['first']['script']:6.0f} {row['first']['all']:6.0f}"
            if "frame" in row:
                line += f" {row['frame']['script']:6.1f} {row['frame']['all']:6.1f}"
            print(line, flush=True)
    if node.returncode:
        raise SystemExit("bench/pages.mjs has failed")


SECTIONS = [pages]
