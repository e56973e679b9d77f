# A sensor node on the tunnel's wall. It routes for the others, and tells robots their distance.
until: 10 s
parameters:
  place: 1              # from the tunnel's mouth; odd ones are on the left wall
  x: ($place - 0.5) * 8 m / 6
  y: "$place % 2 ? 1 m : -1 m"
  readings: unlimited   # how many it sends to the gateway
  radio: air
  ultrasound: sound
  gateway: all

components:
  radio:      {type: node, network: $radio, x: $x, y: $y}
  microphone: {type: node, network: $ultrasound, x: $x, y: $y, drawn: false}
  router:     {type: aodv, node: radio}

  readings:
    {type: traffic, node: router, to: $gateway, first: 0.5 s, every: 2 s, length: 96 bit,
     limit: $readings}
  gateway: {type: receiver, node: router, stream: readings}

  # Only robots send this stream. It is declared here, since there may be none.
  requests: {type: traffic, node: radio, limit: 0}

  # A robot broadcasts a request and pings 2 ms later. The request takes 0.992 ms, and the rest of
  # the gap between the two is the sound's flight. If the request had to wait for the medium, the
  # range comes out short, and the robot's filter must spot that.
  mote:
    type: cpu
    node: radio
    variables: {asked: -1}
    handlers:
      request:
        on: {node: radio, stream: requests}
        steps: [receive: [], set: {asked: t}]
    tasks:
      ranging:
        on: microphone
        steps:
          - receive: []
          - execute: {uniform: [0, 0.2 ms]}     # the detector's jitter
          - set: {flight: t - 0.1 ms - asked - (2 ms - 0.992 ms)}
          - {goto: end, if: flight < 0 || flight > 10 ms}
          - sleep: ($place - 1) * 25 ms         # so that the answers do not collide
          - send: {stream: ranges, data: [344 * flight, $x, $y], length: 96 bit}

alone:
  air:   {type: wlan, min_frame: 248 bit}
  sound: {type: ultrasound, reach: 2.6 m}
