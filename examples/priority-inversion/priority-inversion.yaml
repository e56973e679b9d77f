# An urgent task needs a bus that a lowly one holds. Without inheritance, a middling task that has
# nothing to do with the bus keeps both waiting, and the urgent one takes 17 ms in place of 7.
name: Priority inversion
until: 25 ms

components:
  cpu:
    type: cpu
    monitors: [bus]
    tasks:
      urgent:
        priority: 1
        at: 3 ms
        deadline: 10 ms
        steps: [execute: 1 ms, lock: bus, execute: 2 ms, unlock: bus, execute: 1 ms]
      middling:
        priority: 2
        at: 5 ms
        execution: 10 ms
      lowly:
        priority: 3
        at: 0
        steps: [execute: 1 ms, lock: bus, execute: 5 ms, unlock: bus, execute: 1 ms]

variants:
  inheritance: {cpu.inheritance: true}
  no inheritance: {cpu.inheritance: false}

require:
  - cpu.urgent.response_max ~ 7 ms +- 0
  - cpu.urgent.missed ~ 0 +- 0
