# The cannonball with drag, which bench/sections/dynamics.py sweeps over its elevation.
until: 60 s
parameters: {elevation: 0.5}
components:
  shot:
    type: ode
    tolerance: 1e-9
    constants: {g: 9.8, k: 2e-4}
    states: {x: 0, y: 0, vx: 300 * cos($elevation), vy: 300 * sin($elevation)}
    derivatives:
      x: vx
      y: vy
      vx: -k * sqrt(vx^2 + vy^2) * vx
      vy: -g - k * sqrt(vx^2 + vy^2) * vy
    events:
      impact: {when: y < 0, stop: true}
