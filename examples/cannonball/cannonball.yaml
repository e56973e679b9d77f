# Two shots at 300 m/s and 30 degrees: one in a vacuum, and one through air, whose drag halves the
# range. Try --set elevation=45deg, or sweep it.
name: Cannonball
until: 2 min
parameters:
  speed: 300 m/s
  elevation: 30 deg
  drag: 2e-4 # the deceleration is drag * speed^2
  muzzle: {x: 0, y: 0, vx: $speed * cos($elevation), vy: $speed * sin($elevation)}
components:
  vacuum:
    type: ode
    tolerance: 1e-9
    states: $muzzle
    path: [x, y]
    derivatives: {x: vx, y: vy, vx: 0, vy: -9.8}
    events:
      apex: {when: vy < 0}
      impact: {when: y < 0, stop: true}
  air:
    type: ode
    tolerance: 1e-9
    states: $muzzle
    path: [x, y]
    outputs: {speed: "hypot(vx, vy)"}
    derivatives:
      x: vx
      y: vy
      vx: -$drag * speed * vx
      vy: -9.8 - $drag * speed * vy
    events:
      apex: {when: vy < 0}
      impact: {when: y < 0, set: {vx: 0, vy: 0}} # it lies there until the other has landed
require:
  - vacuum.impact.first ~ 30.612245 s +- 1 us # 2 v sin(A) / g
  - vacuum.x ~ 7953.2945 +- 0.001 # v^2 sin(2 A) / g
  - air.apex.first ~ 11.543275 s +- 1 us
  - air.impact.first ~ 24.915220 s +- 1 us
  - air.x ~ 4060.3414 +- 0.001
