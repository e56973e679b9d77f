# Three DC servos share a processor that is too slow for them: 2 ms every 6, 5 and 4 ms is a load of
# 1.23. Under EDF every task runs late, and yet all three loops are stable. Under fixed priorities
# the first gets a tenth of the processor and is lost. The other variants are remedies for overload.
name: Three servos
until: 1 s

parameters:
  work: 2 ms
  kill_late: false
  pid: {gain: 0.96, integral_time: 120 ms, derivative_time: 49 ms, setpoint_weight: 0.5}

components:
  ref:    {type: square, frequency: 1.5 Hz}
  servo1: {type: linear, numerator: 1000, denominator: [1, 1, 0], input: cpu.u1}
  servo2: {type: linear, numerator: 1000, denominator: [1, 1, 0], input: cpu.u2}
  servo3: {type: linear, numerator: 1000, denominator: [1, 1, 0], input: cpu.u3}
  cost1:  {type: cost, error: ref - servo1}
  cost2:  {type: cost, error: ref - servo2}
  cost3:  {type: cost, error: ref - servo3}
  cpu:
    type: cpu
    policy: edf
    servers:
      constant: {budget: 1 ms, period: 4 ms}
      total: {share: 0.25}
    tasks:
      loop1:
        period: 6 ms
        kill_late: $kill_late
        steps: [read: {r: ref, y: servo1}, pid: $pid, execute: $work, write: {u1: u}]
      loop2:
        period: 5 ms
        kill_late: $kill_late
        steps: [read: {r: ref, y: servo2}, pid: $pid, execute: $work, write: {u2: u}]
      loop3:
        period: 4 ms
        kill_late: $kill_late
        steps: [read: {r: ref, y: servo3}, pid: $pid, execute: $work, write: {u3: u}]

variants:
  EDF: {cpu.policy: edf}
  deadline-monotonic: {cpu.policy: deadline-monotonic}
  kill at the deadline: {kill_late: true}
  skip a job after a late one:
    cpu.tasks.loop1.steps:
      - &skip {if: late, goto: done}
      - read: {r: ref, y: servo1}
      - pid: $pid
      - execute: $work
      - write: {u1: u}
      - &judge {label: done, set: {late: "!late && t > absolute_deadline"}}
    cpu.tasks.loop2.steps:
      [*skip, read: {r: ref, y: servo2}, pid: $pid, execute: $work, write: {u2: u}, *judge]
    cpu.tasks.loop3.steps:
      [*skip, read: {r: ref, y: servo3}, pid: $pid, execute: $work, write: {u3: u}, *judge]
  constant-bandwidth server: {cpu.tasks.loop3.server: constant}
  total-bandwidth server: {cpu.tasks.loop3.server: total, cpu.tasks.loop3.wcet: $work}

# With the processor to itself, a loop would cost about 0.43.
require:
  - cost1.ise <= 0.6
  - cost2.ise <= 0.6
  - cost3.ise <= 0.6
