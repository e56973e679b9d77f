# The same servo loop over 802.15.4, twice: with power control, and always at full power. The second
# one's batteries run out, and control is lost.
name: Wireless loop
until: 10 s
replications: 5

include:
  managed: {file: loop.yaml, parameters: {power_control: 1}}
  fixed:   {file: loop.yaml, parameters: {power_control: 0}}

require:
  - managed.controller_battery.energy >= 0.01 J
  - managed.air.commands.last >= 9.9 s
  - managed.tracking.ise <= 2
  - fixed.controller_battery.energy <= 1e-9 J
  - fixed.air.commands.last <= 8 s
  - fixed.tracking.ise >= 2
