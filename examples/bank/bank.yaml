# A bank out of built-in blocks: customers wait in one line for the first free teller.
# ../bank-events and ../bank-processes are the same bank in C, and give the same waits.
name: Bank
until: 61 d
warmup: 1 d
replications: 10

parameters:
  tellers: 3

components:
  door:   {type: source, every: {exponential: 1 min}, to: line}
  line:   {type: queue, to: teller}
  teller: {type: machine, count: $tellers, time: {exponential: 2.4 min}, to: done}
  done:   {type: sink}

# What the Erlang C formula gives for three tellers.
require:
  - line.wait ~ 2.589 min +- 8%
  - line.waited_share ~ 0.647 +- 0.015
  - teller.busy ~ 0.8 +- 0.008
