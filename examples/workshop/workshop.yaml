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
      Goods in:  {from: [0, 0],       to: [16 m, 42 m]}
      Machining: {from: [21 m, 0],    to: [50 m, 42 m]}
      Finishing: {from: [55 m, 22 m], to: [84 m, 42 m]}
      Dispatch:  {from: [55 m, 0],    to: [84 m, 19 m]}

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
    position: [8 m, 34 m]
    to: bars
  bars: {type: queue, position: [8 m, 23 m], to: saw}
  saw:  {type: machine, time: {uniform: [3 min, 4.5 min]}, position: [8 m, 12 m], to: forklifts}

  forklifts: {type: carrier, count: 2, speed: 0.5 m/s, load: 10 s, unload: 10 s}

  to_turn: {type: queue, capacity: 8, position: [28 m, 34 m], to: lathes}
  lathes:
    type: machine
    count: 3
    time: {triangular: [11 min, 14 min, 21 min]}
    setup: 2 min
    position: [43 m, 34 m]
    to: forklifts

  to_mill: {type: queue, capacity: 12, position: [28 m, 12 m], to: mill}
  mill:
    type: machine
    time: {triangular: [5 min, 6 min, 8 min]}
    failures: {after: {exponential: 6 h}, repair: {lognormal: [25 min, 10 min]}}
    position: [43 m, 12 m]
    to: forklifts

  to_paint: {type: queue, position: [62 m, 34 m], to: paint}
  paint:    {type: oven, size: 10, least: 5, mix: true, time: 25 min, position: [77 m, 34 m], to: dock}

  dock:     {type: queue, position: [77 m, 12 m], to: truck}
  truck:    {type: fleet, size: 24, least: 12, load: 5 min, drive: 30 min, to: customer}
  customer: {type: sink}
