# Two sites that exchange parts every few seconds, so that a run is nearly all waiting for grants.
name: Loop
entities:
  a:
    components:
      door: {type: source, every: {exponential: 10 s}, to: road}
      road: {type: delay, time: 5 s, to: b.dock}
      done: {type: sink}
  b:
    components:
      dock: {type: queue, to: lathe}
      lathe: {type: machine, time: {exponential: 5 s}, to: road}
      road: {type: delay, time: 5 s, to: a.done}
