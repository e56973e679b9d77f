# A servo loop on a fieldbus sets the pace of a mill in Halifax. What the mill makes in the half hour
# before a ship sails crosses the Atlantic, and fills the orders of a plant in Rotterdam.
#
#   orrery run voyage.yaml                    the plan, three mishaps and a remedy
#   orrery federation run voyage.yaml         the same, with each plant and the ship as a federate
#   orrery run voyage.yaml --live --speed 2   the plants, the servo's signals and the globe
name: Voyage
start: 2027-03-01 06:00
until: 12 d
parameters: {rate: 125 kbit/s, speed: 18 kn, detour: []}
classes: {Ship: ENTITY}

places:
  Halifax:   44°36'N 63°30'W
  Banks:     43°00'N 50°00'W
  Azores:    37°42'N 25°40'W
  Lizard:    49°30'N 5°12'W
  Dover:     50°52'N 1°25'E
  Rotterdam: 51°59'N 4°03'E

entities:
  halifax:
    components:
      shift:  {type: calendar, open: {from: 0, to: 30 min}}
      blanks: {type: source, product: rotor, to: mill}
      mill:                     # a rotor is done when the table has made one more turn, and rests
        type: machine
        calendar: shift
        done_when: abs(mill.cycle - table.turns) < 0.005 && abs(table.speed) < 0.005
        to: milled
      milled: {type: queue, to: packer}
      packer: {type: packer, size: 20, time: 1 min, container: box, to: quay}
      quay:   {type: queue, to: crane}
      crane:  {type: fleet, size: 1, drive: 40 s, to: ship.hold}

      table:
        type: ode
        states: {turns: 0, speed: 0}
        derivatives: {turns: speed, speed: (drive.u * mill.working - speed) / 2}
      bus:  {type: can, rate: $rate}
      near: {type: node, network: bus}
      far:  {type: node, network: bus}
      drive:
        type: cpu
        node: near
        tasks:
          sense:
            period: 200 ms
            while: mill.working
            steps: [read: {r: mill.cycle, y: table.turns}, send: {to: far, data: [r, y]}]
          act: {on: near, steps: [receive: [u], write: u]}
      controller:
        type: cpu
        node: far
        tasks:
          pd:
            on: far
            steps:
              - receive: [r, y]
              - pid: {gain: 6, derivative_time: 0.7 s, period: 200 ms, min: -1, max: 1}
              - execute: 5 ms
              - send: {to: near, data: [u]}

  ship:
    components:
      hull: {type: platform, class: Ship}
      helm:
        type: motion
        speed: $speed
        route: [{place: Halifax, wait: 1 h}, Banks, Lizard, Dover, Rotterdam]
      hold:
        type: hold
        size: 24
        load: {at: Halifax, by: halifax.crane}
        unload: {at: Rotterdam, time: 2 min}
        to: rotterdam.dock

  rotterdam:
    components:
      dock:     {type: queue, to: unpacker}
      unpacker: {type: unpacker, time: 10 min, to: rotors}
      rotors:   {type: stock, opening: {rotor: 0}}
      orders:
        {type: orders, every: 6 h, limit: 14, product: pump, quantity: 25, due: 7 d, to: backlog}
      backlog:  {type: queue, to: assembly}
      assembly:
        {type: assembler, to_order: true, makes: {pump: {rotor: 1}}, from: rotors, time: 2 min,
         to: sold}
      sold:     {type: sink}

schedule: $detour

require:
  - halifax.mill.cycle_time <= 6 s
  - rotterdam.orders.on_time >= 95%

variants:
  slow bus:  {rate: 1200 bit/s}
  slow ship: {speed: 15 kn}
  diverted:  {detour: &azores {at: 2 d, command: ship.redirect, with: {place: Azores, wait: 12 h}}}
  diverted, faster: {detour: *azores, speed: 22 kn}
