scenario: a bird has to wait for the end of the bite

agents:
  - {name: diner, behavior: diner.yaml}

steps:
  - wait: 1s
  - send: {to: diner, event: bird}
  - wait: 1s
  - expect: {diner: {in: eat_egg, eggs: 2}}
  - tick: 1
  - expect: {diner: {in: interact.with_bird, eggs: 1, crumbs_thrown: 1, attentive: true}}

  # Now nothing holds the diner up, and both children share one patience.
  - send: {to: diner, event: lion, after: 1s}
  - wait: 1s
  - expect: {diner: {in: interact.with_lion}}
  - wait: 2s
  - expect: {diner: {in: dining, attentive: false}}

  - wait: 5s
  - expect: {diner: {in: full, status: finished, eggs: 0, carrots: 0}}
