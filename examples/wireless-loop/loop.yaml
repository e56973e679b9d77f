# A servo and its controller, 20 m apart and each on a battery. That distance needs -1.7 dBm.
until: 10 s
parameters: {power_control: 1}

components:
  reference: {type: square, period: 1.2 s, amplitude: 0.5, offset: 0.5}
  servo:     {type: linear, numerator: [1000], denominator: [1, 1, 0], input: io.u}
  tracking:  {type: cost, error: reference - servo}

  air:
    {type: zigbee, timing: bare, rate: 800 kbit/s, min_frame: 272 bit, power: 30 dBm,
     threshold: -48 dBm, exponent: 3.5, ack_timeout: 40 us, retries: 5}

  io_battery: {type: battery, capacity: 0.3 J}
  io_radio:   {type: node, network: air, x: 0, battery: io_battery}
  io:
    type: cpu
    node: io_radio
    battery: io_battery
    power: 10 mW
    tasks:
      sensor:
        period: 10 ms
        priority: 1
        steps:
          - read: {y: servo}
          - execute: 0.5 ms
          - send: {to: controller_radio, stream: samples, data: [y]}
          - execute: 0.4 ms
      actuator:
        on: {node: io_radio, stream: commands}
        priority: 2
        steps:
          - receive: {into: [u], newest: true}
          - execute: 0.5 ms
          - write: u

      # Every 25 ms it pings the other node. It turns its power down a little if the last ping was
      # answered, and up a lot if it was not.
      power_control: &power_control
        period: 25 ms
        offset: 2.07 s
        priority: 3
        listen: {node: io_radio, stream: replies}
        state: {dbm: 20, first: 1}
        steps:
          - &only_if_wanted {goto: end, if: "!$power_control"}
          - &look_for_reply {receive: {into: [], newest: true}}
          - &adjust {set: {dbm: "ok || first ? dbm - 0.5 : min(dbm + 10, 30)", first: 0}}
          - &apply {set_transmit_power: 1 mW * 10^(dbm / 10)}
          - execute: 20 us
          - send: {to: controller_radio, stream: pings}
      reply:
        on: {node: io_radio, stream: pings}
        priority: 4
        steps: [receive: [], execute: 20 us, send: {to: controller_radio, stream: replies}]

  controller_battery: {type: battery, capacity: 0.3 J}
  controller_radio:   {type: node, network: air, x: 20 m, battery: controller_battery}
  controller:
    type: cpu
    node: controller_radio
    battery: controller_battery
    power: 10 mW
    tasks:
      pd:
        on: {node: controller_radio, stream: samples}
        priority: 1
        steps:
          - receive: {into: [y], newest: true}
          - read: {r: reference}
          - pid: {gain: 1.5, derivative_time: 35 ms, filter: 100000, period: 10 ms}
          - execute: 0.5 ms
          - send: {to: io_radio, stream: commands, data: [u]}
      power_control:
        <<: *power_control
        offset: 2 s
        priority: 2
        listen: {node: controller_radio, stream: replies}
        steps:
          - *only_if_wanted
          - *look_for_reply
          - *adjust
          - *apply
          - execute: 20 us
          - send: {to: io_radio, stream: pings}
      reply:
        on: {node: controller_radio, stream: pings}
        priority: 3
        steps: [receive: [], execute: 20 us, send: {to: io_radio, stream: replies}]
