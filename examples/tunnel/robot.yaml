# A two-wheeled robot. Five processors share an I2C bus, of which the radio mote is the master:
#
#     every 0.4 s    mote --odometry poll--> wheels --angles--> brain      predicts
#                    mote --scan poll------> sonar  --scan----> brain      steers
#                                                     brain --speeds--> wheels
#     every 1.2 s    mote --request by radio; ping by sonar--> sensor nodes
#                    sensor nodes --ranges by radio--> mote --> brain      corrects
#
# Run by itself, it has no sensor nodes to range against, and its estimate drifts.
until: 1 min
models: [navigator.c, infrared.c]

parameters:
  number: 1
  start: {x: 0, y: 0, heading: 0}       # the truth, in m and rad
  believed: {x: 0, y: 0, heading: 0}    # what the robot is told
  waypoints: [{x: 4.2 m, y: 0}]
  radio: air
  ultrasound: sound

components:
  # The left wheel is 2% larger than the navigator takes it to be.
  body:
    type: ode
    states: $start
    constants: {left_radius: 0.0306, right_radius: 0.03, track: 0.3}
    derivatives:
      x: (left_radius * left_motor.speed + right_radius * right_motor.speed) / 2 * cos(heading)
      y: (left_radius * left_motor.speed + right_radius * right_motor.speed) / 2 * sin(heading)
      heading: (right_radius * right_motor.speed - left_radius * left_motor.speed) / track
  left_motor:
    type: ode
    states: {speed: 0, angle: 0}
    derivatives: {speed: (left.u - speed) / 0.3, angle: speed}
  right_motor:
    type: ode
    states: {speed: 0, angle: 0}
    derivatives: {speed: (right.u - speed) / 0.3, angle: speed}

  radio:   {type: node, network: $radio, track: {x: body.x, y: body.y, every: 0.4 s}}
  router:  {type: aodv, node: radio}
  speaker:
    {type: node, network: $ultrasound, track: {x: body.x, y: body.y, every: 1 s}, drawn: false}

  # The RUNES model stands for I2C with CSMA/CD. A real one loses no time in a clash, which is more
  # like {type: can, rate: 400 kbit/s}; the robot does as well with either.
  i2c:       {type: ethernet, rate: 10 Mbit/s, min_frame: 512 bit}
  mote_pin:  {type: node, network: i2c, number: 1}
  left_pin:  {type: node, network: i2c}
  right_pin: {type: node, network: i2c}
  sonar_pin: {type: node, network: i2c}
  brain_pin: {type: node, network: i2c}

  mote:
    type: cpu
    node: mote_pin
    variables: {asked: -1, overheard: -1}
    tasks:
      poll:
        period: 0.4 s
        steps:
          - send: {stream: odometry_poll}
          - sleep: 50 ms
          - send: {to: sonar_pin, stream: scan_poll}
      ranging:
        period: 1.2 s
        offset: $number * 0.2 s
        steps:
          - {sleep: 0.31 s, if: t - overheard < 0.31 s}     # another robot is ranging
          - set: {asked: t}
          - send: {node: radio, stream: requests}
          - send: {to: sonar_pin, stream: ping_time, data: [t + 2 ms], length: 47 bit}
      overhear:
        on: {node: radio, stream: requests}
        steps: [receive: [], set: {overheard: t}]
      relay:
        on: {node: radio, stream: ranges}
        steps:
          - receive: [range, x, y]
          - {goto: end, if: t - asked > 150 ms}             # it answers another robot
          - execute: 0.1 ms
          - send: {to: brain_pin, stream: range, data: [range, x, y], length: 65 bit}

  left:
    type: cpu
    node: left_pin
    variables: {wanted: 0}
    tasks:
      control:
        period: 0.1 s
        steps:
          - read: {angle: left_motor.angle}
          - &smooth
            set:
              y: 0.2 * y + 0.8 * (angle - before) / period
              r: 0.2 * r + 0.8 * wanted
              before: angle
          - &pi
            pid: {gain: 2.6, integral_time: 1 s, setpoint_weight: 0.9,
                  min: -3, max: 3, tracking_time: 5 s}
          - execute: 0.1 ms
          - write: u
      command:
        on: {node: left_pin, stream: speeds}
        steps: [receive: [wanted, other]]
      report:
        on: {node: left_pin, stream: odometry_poll}
        steps:
          - receive: []
          - read: {angle: left_motor.angle}
          - execute: 0.1 ms
          - send: {to: brain_pin, stream: angle, data: [0, angle], length: 47 bit}

  right:
    type: cpu
    node: right_pin
    variables: {wanted: 0}
    tasks:
      control:
        period: 0.1 s
        steps: [read: {angle: right_motor.angle}, *smooth, *pi, execute: 0.1 ms, write: u]
      command:
        on: {node: right_pin, stream: speeds}
        steps: [receive: [other, wanted]]
      report:
        on: {node: right_pin, stream: odometry_poll}
        steps:
          - receive: []
          - read: {angle: right_motor.angle}
          - execute: 0.1 ms
          - send: {to: brain_pin, stream: angle, data: [1, angle], length: 47 bit}

  sonar:
    type: cpu
    inputs: &pose {x: body.x, y: body.y, heading: body.heading}
    tasks:
      ping:
        on: {node: sonar_pin, stream: ping_time}
        priority: 1
        steps: [receive: [when], sleep_until: when, send: {node: speaker}]
      scan: {on: {node: sonar_pin, stream: scan_poll}, priority: 2, code: eye.scan}
  eye:
    type: infrared
    node: sonar_pin
    to: brain_pin
    walls: {from: -0.5 m, to: 8.5 m, half_width: 1 m}
    obstacles: [{x: 2 m, y: 0, radius: 25 cm}]

  brain:
    type: cpu
    inputs: *pose     # the truth, which only the navigator's error metrics read
    tasks:
      predict: {on: {node: brain_pin, stream: angle}, code: navigator.predict}
      correct: {on: {node: brain_pin, stream: range}, code: navigator.correct}
      steer:   {on: {node: brain_pin, stream: scan}, code: navigator.steer}
  navigator:
    type: navigator
    node: brain_pin
    radio: radio
    pose: $believed
    waypoints: $waypoints
    wheel_radius: 3 cm
    track: 30 cm

alone:
  air:   {type: wlan, min_frame: 248 bit}
  sound: {type: ultrasound, reach: 2.6 m}
  sensor: {type: traffic, node: radio, stream: ranges, limit: 0}      # none answers
