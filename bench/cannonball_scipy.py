"""The yardstick for bench/cannonball.yaml: prints SciPy's shots a second, and the mean range."""

import math
import sys
import time
from collections.abc import Sequence

from scipy.integrate import solve_ivp


def rates(_: float, state: Sequence[float]) -> list[float]:
    vx, vy = state[2], state[3]
    drag = 2e-4 * math.sqrt(vx * vx + vy * vy)
    return [vx, vy, -drag * vx, -9.8 - drag * vy]


def height(_: float, state: Sequence[float]) -> float:
    return state[1]


def shoot(elevation: float, method: str) -> float:
    start = [0, 0, 300 * math.cos(elevation), 300 * math.sin(elevation)]
    shot = solve_ivp(rates, (0, 60), start, method=method, rtol=1e-9, atol=1e-9, events=height)
    return float(shot.y[0, -1])


def main() -> None:
    setattr(height, "terminal", True)
    setattr(height, "direction", -1)
    method, *elevations = sys.argv[1:]
    began = time.perf_counter()
    ranges = [shoot(float(elevation), method) for elevation in elevations]
    print(len(ranges) / (time.perf_counter() - began), sum(ranges) / len(ranges))


main()
