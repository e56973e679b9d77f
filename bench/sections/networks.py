"""Radio networks and the tunnel."""

from __future__ import annotations

import statistics
from functools import partial

from harness import ROOT, Bench, Case

TRAFFIC = {
    "802.11b, unicast": (),
    "802.11b, broadcast": ("to=all",),
    "802.15.4, unicast": ("protocol=zigbee",),
}


def frame_cost(radios: int, settings: tuple[str, ...]) -> float:
    """Both sizes send 300,000 frames."""
    until = f"{30000 / radios} s"
    result = Case(ROOT / "bench/radios.yaml", until, (f"radios={radios}", *settings)).run()
    return result.seconds / float(result.report["metrics"]["air.net.sent"]["mean"])


def radios(bench: Bench) -> None:
    """The time that a frame takes among 10,000 radios, as a multiple of that among 1,000"""
    for name, settings in TRAFFIC.items():
        few, many = bench.in_turn(*(partial(frame_cost, n, settings) for n in (1000, 10000)))
        ratio = statistics.median(large / small for small, large in zip(few, many))
        print(
            f"{name:38} {statistics.median(few) * 1e6:5.2f} and {statistics.median(many) * 1e6:5.2f}"
            f" us {ratio:7.2f}  at most 1.5  {'met' if ratio <= 1.5 else 'MISSED'}",
            flush=True,
        )


def tunnel(bench: Bench) -> None:
    """The tunnel example, as a multiple of real time"""
    case = Case(ROOT / "examples/tunnel/tunnel.yaml", options=("--replications", "5"))
    (seconds,) = bench.in_turn(lambda: case.run().seconds)
    speed = 5 * 120 / statistics.median(seconds)
    print(f"{'tunnel':38} {speed:7.0f}  target 1000  {'met' if speed >= 1000 else 'MISSED'}")


SECTIONS = [radios, tunnel]
