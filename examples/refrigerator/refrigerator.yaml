# A refrigerator: a transition table chooses the mode, and the mode chooses the equations. Delete a
# row of the table, or widen one's condition, and the scenario is refused.
name: Refrigerator
until: 120 s
components:
  box:
    type: ode
    tolerance: 1e-9
    states: {temperature: 4, frost: 0}
    outputs: {leak: 0.01 * (20 - temperature)}
    machine: control
    modes:
      IDLE: {temperature: leak, frost: 0}
      RUN: {temperature: leak - 0.5, frost: 0.04}
      DEFROST: {temperature: leak + 0.3, frost: -0.08}
  control:
    type: state_machine
    states: [IDLE, RUN, DEFROST]
    inputs:
      warm: {set: box.temperature >= 5, clear: box.temperature <= 2}
      frosty: {set: box.frost >= 1, clear: box.frost <= 0.1}
    table:
      - {from: IDLE, when: "frosty", to: DEFROST}
      - {from: IDLE, when: "!frosty && warm", to: RUN}
      - {from: IDLE, when: "!frosty && !warm", to: IDLE}
      - {from: RUN, when: "warm", to: RUN}
      - {from: RUN, when: "!warm", to: IDLE}
      - {from: DEFROST, when: "frosty", to: DEFROST}
      - {from: DEFROST, when: "!frosty", to: IDLE}
require:
  - control.RUN.first ~ 6.453852 s +- 2 us # 100 s * ln(16 / 15)
  - control.DEFROST.first ~ 69.801811 s +- 2 us
  - control.RUN.count ~ 5 +- 0
  - control.RUN.last ~ 116.111369 s +- 2 us
