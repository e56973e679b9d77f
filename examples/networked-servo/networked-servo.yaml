# A DC servo whose sensor and actuator are on one computer and whose controller is on another. A
# third node loads the network between them. Undisturbed, a sample takes 3.5 ms from the sensor to
# the actuator; the sweep shows what each protocol makes of a slower or a busier network.
#
# One case is meant to fail: the slow Ethernet with an interference of 0.3, as TrueTime ships it.
# The bus is only half full, but a node that loses a collision waits longer for the next, and tends
# to lose that too. Its samples pile up, and in about one run in three the loop swings out. CAN
# carries the same load with no harm. To watch it:
#
#     --set protocol=ethernet --set 'rate=80 kbit/s' --set interference=0.3
name: Networked servo
until: 2 s
replications: 20

parameters:
  protocol: ethernet
  rate: 80 kbit/s
  interference: 0.1     # the probability of a foreign frame in each millisecond
  other_work: 0         # the share of the controller's processor that a more urgent task takes

components:
  reference: {type: square, period: 1 s}
  servo:     {type: linear, numerator: [1000], denominator: [1, 1, 0], input: io.u}
  tracking:  {type: cost, error: reference - servo}

  bus:             {type: $protocol, rate: $rate, min_frame: 80 bit}
  foreign_node:    {type: node, network: bus, number: 1}
  io_node:         {type: node, network: bus, number: 2}
  controller_node: {type: node, network: bus, number: 3}

  foreign:
    {type: traffic, node: foreign_node, to: foreign_node, first: 0.5 ms, every: 1 ms,
     probability: $interference}

  io:
    type: cpu
    policy: deadline-monotonic
    node: io_node
    tasks:
      sensor:
        period: 10 ms
        steps:
          - read: {y: servo}
          - execute: 0.5 ms
          - send: {to: controller_node, stream: samples, data: [y]}
          - execute: 0.4 ms
      actuator:
        on: io_node
        deadline: 10 s
        steps:
          - receive: [u]
          - execute: 0.5 ms
          - write: u

  controller:
    type: cpu
    policy: deadline-monotonic
    node: controller_node
    tasks:
      pd:
        on: controller_node
        deadline: 10 ms
        steps:
          - receive: [y]
          - read: {r: reference}
          - pid: {gain: 1, derivative_time: 40 ms, filter: 100, period: 10 ms}
          - execute: 0.5 ms
          - send: {to: io_node, stream: commands, data: [u]}
      other: {period: 7 ms, execution: $other_work * 7 ms}

require:
  - tracking.ise <= 0.6
  - bus.samples.delay_max <= 20 ms      # two periods
  - bus.commands.delivered >= 195

sweep:
  protocol: [ethernet, can, round_robin, fdma, tdma, switch, flexray, profinet]
  rate: [80 kbit/s, 250 kbit/s]
  interference: [0, 0.1, 0.3]
