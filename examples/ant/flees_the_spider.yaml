scenario: a searching ant runs away until it is safe

agents:
  - {name: ant, behavior: ant.yaml, set: {leaf: [12, 0], threat: spider}}
  - {name: spider, behavior: spider.yaml, set: {position: [3, 0], turn_rate: 0}}

steps:
  - tick: 1
  - expect: {ant: {in: run_away, desired: [-6, 0]}}

  # Out of danger is not yet safe.
  - wait: 0.5s
  - expect: {ant: {in: run_away, position: {min: [-4, 0], max: [-2, 0]}}}

  - wait: 0.5s
  - expect: {ant: {in: find_leaf}}
