# The RUNES tunnel. Six sensor nodes pass readings from the far end of a road tunnel to its mouth.
# After 10 s one of them fails, which cuts the chain. A robot drives in, finds its way by ultrasound
# round an obstacle, and parks where its radio closes the gap. A second one patrols the far end.
#
#     sensors.yaml   the networks and sensor nodes; run it to see what happens without robots
#     sensor.yaml    one sensor node
#     robot.yaml     one robot: its body, and five processors on an I2C bus
#     navigator.c    the robot's extended Kalman filter and steering
#     infrared.c     its obstacle sensor
name: Tunnel
until: 2 min
replications: 5

include:
  sensors: sensors.yaml
  rescuer:
    file: robot.yaml
    parameters:
      number: 1
      start: {x: 0.1, y: 0.15, heading: 0.3}
      believed: {x: 0, y: 0, heading: 0}
      waypoints: [{x: 4.2 m, y: 0}]
      radio: tunnel.radio
      ultrasound: tunnel.ultrasound
  scout:
    file: robot.yaml
    parameters:
      number: 2
      start: {x: 7.7, y: 0.3, heading: 3}
      believed: {x: 7.5 m, y: 0.2 m, heading: 180 deg}
      waypoints: [{x: 6.2 m, y: 0.3 m}, {x: 6.2 m, y: -0.4 m}, {x: 7.6 m, y: -0.4 m}]
      radio: tunnel.radio
      ultrasound: tunnel.ultrasound

require:
  # The chain is broken, and then mended by the robot.
  - sensor_1.gateway.gap_max >= 30 s
  - rescuer.router.forwarded >= 20
  - sensor_1.gateway.last >= 118 s
  # The robots know where they are, and hit nothing.
  - rescuer.navigator.error_mean <= 5 cm
  - rescuer.navigator.error_max <= 15 cm
  - scout.navigator.error_mean <= 5 cm
  - rescuer.eye.clearance >= 15 cm
  - scout.eye.clearance >= 15 cm
  - rescuer.body.x ~ 4.2 +- 0.25
