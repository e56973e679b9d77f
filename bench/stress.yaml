# PHOLD with the awkward parts of real models, each of which a parameter turns on.
name: Stress
until: 200 s
models: [stress.c]

parameters:
  entities: 1024
  events: 16
  lookahead: 0.1 s
  delay: {exponential: 1 s}  # on top of the lookahead
  decades: 0                 # each delay is divided by 10 to a power drawn from 0 to this
  far_timers: 0              # events that each entity has pending far beyond the end
  watchdog: false            # each event cancels a timeout and sets a new one
  ballast: 0                 # bytes in each entity, of which an event changes one
  hot: 0                     # the share of hops that go to the first entity
  heavy: 0                   # the share of the entities, from the first on, whose events take `work`
  work: 0

entities:
  nodes:
    count: $entities
    components:
      node:
        type: stress
        peers: nodes.node
        events: $events
        lookahead: $lookahead
        delay: $delay
        decades: $decades
        far_timers: $far_timers
        watchdog: $watchdog
        ballast: $ballast
        hot: $hot
        heavy: $heavy
        work: $work
