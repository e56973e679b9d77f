# Parts arrive, wait for a lathe and leave. Change it into your own model, one step at a time.
# `orrery components` lists the types, and `orrery components machine` the fields of one.

start: 2027-03-01            # the date of time 0
until: 30 d                  # every quantity has its unit
warmup: 1 d                  # statistics start here
replications: 10             # independent runs, which give each result its 95% interval

# $lathes stands for this value. Try another with --set lathes=3.
parameters:
  lathes: 2

# Each component has a name of your choice, a type and fields. `to` says where parts go next.
components:
  arrivals: {type: source, every: {exponential: 6 min}, to: buffer}
  buffer:   {type: queue, to: lathe}
  lathe:
    type: machine
    count: $lathes
    time: {triangular: [6 min, 8 min, 13 min]}
    to: done
  done:     {type: sink}

# What must hold. Metrics are named COMPONENT.METRIC.
require:
  - buffer.wait <= 10 min

# What-if questions. Each variant runs on the same random numbers as the case above.
variants:
  third lathe: {lathes: 3}
  more orders: {arrivals.every: {exponential: 5 min}}
