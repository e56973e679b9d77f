# Radios strewn over a square, at the same density whatever their number: each has about ten in reach.
name: Radios
until: 20 s
parameters:
  radios: 1000
  protocol: wlan
  to: nearest
  every: 100 ms
  side: sqrt($radios) * 7.2 m
entities:
  air:
    components:
      net: {type: $protocol, power: -8 dBm, pre_delay: 0.1 ms, post_delay: 0.1 ms}
  mote:
    count: $radios
    components:
      radio: {type: node, network: air.net, x: {uniform: [0, $side]}, y: {uniform: [0, $side]}}
      talk: {type: traffic, node: radio, to: $to, every: {exponential: $every}, length: 40 B}
