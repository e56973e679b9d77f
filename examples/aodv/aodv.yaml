# Seven radios, each of which reaches 12.9 m. Node 1 sends to node 7 twice a second, at first by way
# of node 5. That drifts off and the route breaks, at about 7 s. From 13.4 s node 6 is near enough
# to bridge the gap, and AODV finds the route 1, 2, 4, 6, 7.
name: AODV route repair
until: 20.4 s
replications: 10

components:
  air:
    {type: wlan, timing: bare, rate: 1 Mbit/s, power: -8 dBm, threshold: -48 dBm, exponent: 3.5,
     ack_timeout: 40 us, retries: 5}

  radio1: {type: node, network: air, x: -15 m, y: 5 m}
  radio2: {type: node, network: air, x: -10 m, y: -5 m}
  radio3: {type: node, network: air, x: -5 m, y: 10 m}
  radio4: {type: node, network: air, x: 0, y: -5 m}
  radio5:
    {type: node, network: air, path: [{at: 3 s, x: 5 m, y: 5 m}, {at: 8.5 s, x: 5 m, y: 16 m}]}
  radio6:
    {type: node, network: air, path: [{at: 10 s, x: 5 m, y: -10 m}, {at: 14.5 s, x: 5 m, y: -1 m}]}
  radio7: {type: node, network: air, x: 15 m, y: 5 m}

  router1: {type: aodv, node: radio1}
  router2: {type: aodv, node: radio2}
  router3: {type: aodv, node: radio3}
  router4: {type: aodv, node: radio4}
  router5: {type: aodv, node: radio5}
  router6: {type: aodv, node: radio6}
  router7: {type: aodv, node: radio7}

  data: {type: traffic, node: router1, to: router7, first: 0, every: 0.5 s, length: 4 B}
  sink: {type: receiver, node: router7, stream: data}

require:
  - router5.forwarded >= 14     # the first route lasts until 7 s
  - router5.breaks >= 1         # node 5 misses node 7's hellos
  - router1.dropped >= 1        # the source is told, and searches in vain
  - sink.gap_max >= 6 s         # for a while there is no way at all
  - router6.forwarded >= 12     # then there is a new one
  - sink.last >= 20 s
