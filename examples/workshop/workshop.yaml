# A workshop with a floor plan, to watch and to steer:
#
#   orrery run workshop.yaml --live --speed 120
#
# Two forklifts take lots from the saw to the lathes or the mill, and on to the paint oven. A truck
# brings them to the customer. Click the mill and break it, and see the work back up.
name: Workshop
start: 2027-03-01 06:00
until: 2 d

components:
  plant:
    type: plant
    areas:
      Goods in:  {from: [0, 0],       to: [22 m, 36 m]}
      Machining: {from: [26 m, 0],    to: [60 m, 36 m]}
      Finishing: {from: [64 m, 18 m], to: [96 m, 36 m]}
      Dispatch:  {from: [64 m, 0],    to: [96 m, 15 m]}

  routes:
    type: routes
    steps:
      - {product: shaft,   step: 10, at: lathes}
      - {product: shaft,   step: 20, at: paint}
      - {product: flange,  step: 10, at: lathes}
      - {product: flange,  step: 20, at: mill}
      - {product: flange,  step: 30, at: paint}
      - {product: bracket, step: 10, at: mill}
      - {product: bracket, step: 20, at: paint}

  orders:
    type: source
    every: {exponential: 5 min}
    mix: {shaft: 4, flange: 3, bracket: 3}
    position: [6 m, 28 m]
    to: bars
  bars: {type: queue, position: [6 m, 10 m], to: saw}
  saw:  {type: machine, time: {uniform: [3 min, 4.5 min]}, position: [16 m, 10 m], to: forklifts}

  forklifts: {type: carrier, count: 2, speed: 0.6 m/s, load: 10 s, unload: 10 s}

  to_turn: {type: queue, capacity: 8, position: [35 m, 27 m], to: lathes}
  lathes:
    type: machine
    count: 3
    time: {triangular: [11 min, 14 min, 21 min]}
    setup: 2 min
    position: [49 m, 27 m]
    to: forklifts

  to_mill: {type: queue, capacity: 12, position: [35 m, 8 m], to: mill}
  mill:
    type: machine
    time: {triangular: [5 min, 6 min, 8 min]}
    failures: {after: {exponential: 6 h}, repair: {lognormal: [25 min, 10 min]}}
    position: [49 m, 8 m]
    to: forklifts

  to_paint: {type: queue, position: [72 m, 26 m], to: paint}
  paint:    {type: oven, size: 8, least: 5, mix: true, time: 25 min, position: [87 m, 26 m], to: dock}

  dock:     {type: queue, position: [87 m, 6 m], to: truck}
  truck:    {type: fleet, size: 20, least: 12, load: 5 min, drive: 30 min, to: customer}
  customer: {type: sink, position: [122 m, 6 m]}
