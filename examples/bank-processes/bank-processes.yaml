# The bank of ../bank, written in C with processes. Random streams are named after a component and a
# field, so door.every and teller.time give the same customers here as there.
name: Bank, with processes
until: 61 d
warmup: 1 d
replications: 10
models: [bank.c]

parameters:
  tellers: 3

components:
  door:   {type: door, every: {exponential: 1 min}, to: teller}
  teller: {type: tellers, count: $tellers, time: {exponential: 2.4 min}}

# What the Erlang C formula gives for three tellers.
require:
  - teller.wait ~ 2.589 min +- 8%
  - teller.waited_share ~ 0.647 +- 0.015
  - teller.serving ~ 2.4 +- 0.024
