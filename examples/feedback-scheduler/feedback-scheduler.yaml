# Three servos under rate-monotonic priorities. After one second their jobs need twice as long, which
# is more than the processor has. A feedback scheduler sees what the jobs cost and stretches all
# periods, so that the load stays at its target; each PID follows its own period.
name: Feedback scheduler
until: 3 s

parameters:
  target: 0.8
  pid: {gain: 0.96, integral_time: 120 ms, derivative_time: 49 ms, setpoint_weight: 0.5}

components:
  ref:    {type: square, frequency: 1.5 Hz}
  effort: {type: step, at: 1 s, from: 1, to: 2}
  servo1: {type: linear, numerator: 1000, denominator: [1, 1, 0], input: cpu.u1}
  servo2: {type: linear, numerator: 1000, denominator: [1, 1, 0], input: cpu.u2}
  servo3: {type: linear, numerator: 1000, denominator: [1, 1, 0], input: cpu.u3}
  cost1:  {type: cost, error: ref - servo1}
  cost2:  {type: cost, error: ref - servo2}
  cost3:  {type: cost, error: ref - servo3}
  cpu:
    type: cpu
    policy: rate-monotonic
    tasks:
      loop1:
        period: 6 ms
        steps:
          - read: {r: ref, y: servo1, effort: effort}
          - pid: $pid
          - &work {execute: 1 ms, times: effort}
          - write: {u1: u}
          - &note {set: {cost: executed}}
      loop2:
        period: 5 ms
        steps: [read: {r: ref, y: servo2, effort: effort}, pid: $pid, *work, write: {u2: u}, *note]
      loop3:
        period: 4 ms
        steps: [read: {r: ref, y: servo3, effort: effort}, pid: $pid, *work, write: {u3: u}, *note]
    handlers:
      scheduler:
        period: 30 ms
        steps:
          - set:
              load: loop1.cost / (6 ms) + loop2.cost / (5 ms) + loop3.cost / (4 ms)
              stretch: max(1, load / $target)
          - execute: 0.1 ms
          - change: {task: loop1, period: 6 ms * stretch}
          - change: {task: loop2, period: 5 ms * stretch}
          - change: {task: loop3, period: 4 ms * stretch}
          - write: stretch

variants:
  feedback: {target: 0.8}
  no feedback: {target: 100}

# The load at the first periods would be 2/6 + 2/5 + 2/4.
require:
  - cpu.stretch ~ 1.2333 / 0.8 +- 0.001
  - cost1.ise <= 3
  - cost2.ise <= 3
  - cost3.ise <= 3
