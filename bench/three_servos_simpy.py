"""Three servos under EDF in SimPy: the yardstick for examples/three-servos.

Usage: three_servos_simpy.py SECONDS numpy|floats. Prints the simulated seconds a second, then each
loop's integral of the squared error. A plant is advanced only when it is read or driven, by a matrix
exponential that is cached for each length of step. `numpy` applies it as one would for any plant;
`floats` spells the products out for this one.
"""

from __future__ import annotations

import heapq
import sys
import time
from collections import deque
from collections.abc import Generator
from functools import cache
from typing import Any

import numpy as np
import simpy
from scipy.linalg import expm

# Whole ticks settle ties exactly, and three to a millisecond put the reference's edges on them.
TICKS_PER_SECOND = 3000
HALF_WAVE = 1000
EXECUTION = 6
PERIODS = (18, 15, 12)
GAIN, INTEGRAL_TIME, DERIVATIVE_TIME, WEIGHT, FILTER = 0.96, 0.12, 0.049, 0.5, 10.0

Process = Generator[Any, Any, None]


@cache
def transition(ticks: int) -> tuple[Any, Any]:
    """For the state (y - r, y', u): the exponential, and by Van Loan's method the cost's matrix."""
    system = np.array([[0, 1, 0], [0, -1, 1000], [0, 0, 0]])
    blocks = np.block([[-system.T, np.diag([1, 0, 0])], [np.zeros((3, 3)), system]])
    whole = expm(blocks * ticks / TICKS_PER_SECOND)
    step = whole[3:, 3:].copy()
    return step, step.T @ whole[:3, 3:]


@cache
def coefficients(ticks: int) -> tuple[float, ...]:
    step, cost = transition(ticks)
    cost = (2 * cost - np.diag(np.diag(cost)))[np.triu_indices(3)]
    return tuple(map(float, (*step[:2, 1:].flat, *cost)))


class Servo:
    """1000 / (s (s + 1)), and its squared distance from a square wave."""

    def __init__(self, in_numpy: bool) -> None:
        self.in_numpy = in_numpy
        self.time = 0
        self.y = self.speed = self.u = self.cost = 0.0
        self.reference = 1.0
        self.edge = HALF_WAVE

    def advance(self, now: int) -> None:
        if now >= self.edge:
            edge = self.edge
            self.edge += HALF_WAVE
            self.advance(edge)
            self.reference = -self.reference
        e, v, u = self.y - self.reference, self.speed, self.u
        if self.in_numpy:
            step, cost = transition(now - self.time)
            state = np.array((e, v, u))
            self.cost += state.dot(cost.dot(state))
            e, self.speed, _ = step.dot(state).tolist()
            self.y = e + self.reference
        else:
            yv, yu, vv, vu, ee, ev, eu, cvv, cvu, cuu = coefficients(now - self.time)
            self.cost += e * (ee * e + ev * v + eu * u) + v * (cvv * v + cvu * u) + cuu * u * u
            self.y += yv * v + yu * u
            self.speed = vv * v + vu * u
        self.time = now


class Task:
    def __init__(self, index: int, period: int, servo: Servo) -> None:
        self.index = index
        self.period = period
        self.servo = servo
        self.arrivals: deque[int] = deque()
        self.left = EXECUTION
        self.jobs = self.missed = self.worst = 0
        self.integral = self.derivative = self.last = self.output = 0.0
        seconds = period / TICKS_PER_SECOND
        self.memory = DERIVATIVE_TIME / (FILTER * seconds + DERIVATIVE_TIME)
        self.derivative_gain = FILTER * GAIN * self.memory
        self.integral_gain = GAIN * seconds / INTEGRAL_TIME

    def sample(self, now: int) -> None:
        servo = self.servo
        servo.advance(now)
        r, y = servo.reference, servo.y
        self.derivative = self.memory * self.derivative + self.derivative_gain * (self.last - y)
        self.output = GAIN * (WEIGHT * r - y) + self.integral + self.derivative
        self.integral += self.integral_gain * (r - y)
        self.last = y

    def finish(self, now: int) -> None:
        self.servo.advance(now)
        self.servo.u = self.output
        response = now - self.arrivals.popleft()
        self.jobs += 1
        self.missed += response > self.period
        self.worst = max(self.worst, response)
        self.left = EXECUTION


class Kernel:
    def __init__(self, env: simpy.Environment) -> None:
        self.env = env
        self.ready: list[tuple[int, int, int, Task]] = []
        self.deadline = float("-inf")  # of the running job
        self.process = env.process(self.run())

    def release(self, task: Task) -> None:
        arrival = task.arrivals[0]
        heapq.heappush(self.ready, (arrival + task.period, arrival, task.index, task))

    def arrive(self, task: Task) -> Process:
        env = self.env
        while True:
            task.arrivals.append(env.now)
            if len(task.arrivals) == 1:
                self.release(task)
                if env.now + task.period < self.deadline:
                    self.deadline = float("-inf")
                    self.process.interrupt()
            yield env.timeout(task.period)

    def run(self) -> Process:
        env = self.env
        yield env.timeout(0)
        while True:
            # The processor is overloaded, so there is always a ready job.
            self.deadline, _, _, task = heapq.heappop(self.ready)
            began = env.now
            if task.left == EXECUTION:
                task.sample(began)
            try:
                yield env.timeout(task.left)
                task.left = 0
            except simpy.Interrupt:
                task.left -= env.now - began
            if task.left == 0:
                task.finish(env.now)
            if task.arrivals:
                self.release(task)


def main() -> None:
    seconds = int(sys.argv[1])
    env = simpy.Environment()
    in_numpy = sys.argv[2] == "numpy"
    tasks = [Task(index, period, Servo(in_numpy)) for index, period in enumerate(PERIODS)]
    kernel = Kernel(env)
    for task in tasks:
        env.process(kernel.arrive(task))
    began = time.perf_counter()
    env.run(until=seconds * TICKS_PER_SECOND)
    elapsed = time.perf_counter() - began
    for task in tasks:
        task.servo.advance(env.now)
    print(seconds / elapsed, *(task.servo.cost for task in tasks))


if __name__ == "__main__":
    main()
