# A ball dropped from 10 m keeps 80% of its speed at each bounce. The bounces would pile up at
# 12.8506 s, so a slow one ends them: with --set least=0, the run stops there with a message.
name: Bouncing ball
until: 15 s
parameters:
  restitution: 0.8
  least: 1e-3 # the slowest rebound, in m/s
components:
  ball:
    type: ode
    states: {height: 10, speed: 0}
    derivatives: {height: speed, speed: -9.81}
    events:
      bounce:
        when: height < 0
        set: {speed: "-$restitution * speed < $least ? 0 : -$restitution * speed"}
require:
  - ball.bounce.first ~ 1.427843123 s +- 10 ns # sqrt(2 h / g)
  - ball.bounce.count ~ 43 +- 0
  - ball.bounce.last ~ 12.849616367 s +- 10 ns
  - ball.height ~ 0 +- 1e-9
