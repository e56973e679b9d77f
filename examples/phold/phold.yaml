# PHOLD, the usual benchmark of parallel simulators: a fixed number of events hops between entities.
name: PHOLD
until: 200 s
models: [phold.c]

parameters:
  entities: 1024
  events: 16        # that each entity starts with
  lookahead: 0.1 s  # the least delay of a hop; an exponential time with mean 1 s is added
  remote: 0.25      # the share of hops that go to an entity drawn at random
  work: 0           # wall time that each event spends, to stand for a heavier model

entities:
  nodes:
    count: $entities
    components:
      node:
        type: phold
        peers: nodes.node
        events: $events
        lookahead: $lookahead
        remote: $remote
        work: $work
