# The smallest loop: a task holds a noisy integrator at 0 with u = -2 y. Its execution time, and so
# the delay from input to output, is anything up to a whole period.
name: P-control of an integrator
until: 10 s
replications: 20

parameters:
  gain: 2

components:
  wind:  {type: noise, power: 0.1, every: 0.1 s}
  plant: {type: linear, denominator: [1, 0], input: cpu.u + wind}
  cost:  {type: cost, error: plant}
  cpu:
    type: cpu
    tasks:
      control:
        period: 0.5 s
        steps:
          - read: {y: plant}
          - execute: {uniform: [0, 0.5 s]}
          - write: {u: -$gain * y}

# Left alone (--set gain=0), the plant would wander off at an expected cost of 0.1 * 10^2 / 2 = 5.
require:
  - cost.ise <= 2.5
  - cpu.control.missed ~ 0 +- 0
  - cpu.control.io_latency_mean ~ 0.25 s +- 10%
