# A DC servo, 1000 / (s (s + 1)), under a PID controller that samples every 6 ms and needs 2 ms.
# The same controller is written in four ways, each in an entity of its own.
name: DC servo
until: 1.5 s
models: [servo.c]

entities:
  # A periodic task with the ready-made PID step.
  periodic:
    components:
      ref:   &ref   {type: square, frequency: 1 Hz}
      servo: &servo {type: linear, numerator: 1000, denominator: [1, 1, 0], input: cpu.u}
      cost:  &cost  {type: cost, error: ref - servo}
      cpu:
        type: cpu
        tasks:
          control:
            period: 6 ms
            steps:
              - read: {r: ref, y: servo}
              - pid: &pid {gain: 0.96, integral_time: 120 ms, derivative_time: 49 ms,
                           setpoint_weight: 0.5, filter: 10, period: 6 ms}
              - execute: 2 ms
              - write: u

  # The controller is a diagram of blocks, and the task only gives it its timing.
  diagram:
    components:
      ref: *ref
      servo: *servo
      cost: *cost
      integral: {type: discrete, every: 6 ms, input: ref - servo,
                 numerator: 0.96 * 6 / 120, denominator: [1, -1]}
      derivative: {type: discrete, every: 6 ms, input: servo,
                   numerator: [-9.6 * 49, 9.6 * 49], denominator: [10 * 6 + 49, -49]}
      cpu:
        type: cpu
        tasks:
          control:
            period: 6 ms
            steps:
              - read: {u: 0.96 * (0.5 * ref - servo) + integral + derivative}
              - execute: 2 ms
              - write: u

  # One job in C that never ends, and sleeps until each sample.
  sleeping:
    components:
      ref: *ref
      servo: *servo
      cost: *cost
      law: {type: sleeping_pid, <<: *pid, work: 2 ms}
      cpu:
        type: cpu
        inputs: {r: ref, y: servo}
        outputs: [u]
        tasks:
          control: {at: 0, code: law.control}

  # A timer's handler samples, and passes the measurement to a job. That adds 0.2 ms of delay.
  interrupt:
    components:
      ref: *ref
      servo: *servo
      cost: *cost
      cpu:
        type: cpu
        mailboxes: {samples: 10}
        timers: {tick: {period: 6 ms, starts: sample}}
        handlers:
          sample:
            steps:
              - read: {r: ref, y: servo}
              - post: {mailbox: samples, data: [r, y]}
              - create: control
              - execute: 0.2 ms
        tasks:
          control:
            deadline: 6 ms
            steps:
              - fetch: {mailbox: samples, into: [r, y]}
              - pid: *pid
              - execute: 2 ms
              - write: u

# From the plant's closed form, with 2 ms and 2.2 ms from input to output.
require:
  - periodic.cost.ise ~ 0.418111847 +- 0.0001%
  - diagram.cost.ise ~ 0.418111847 +- 0.0001%
  - sleeping.cost.ise ~ 0.418111847 +- 0.0001%
  - interrupt.cost.ise ~ 0.418377134 +- 0.0001%
  - periodic.servo.y ~ 0.999973899 +- 0.0001%
