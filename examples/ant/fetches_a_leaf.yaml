scenario: an ant fetches a leaf, then sets out again

agents:
  - {name: ant, behavior: ant.yaml, set: {leaf: [12, 0]}}

steps:
  - wait: 1s
  - expect: {ant: {in: find_leaf, velocity: [6, 0]}}
  - wait: 2s
  - expect: {ant: {in: go_home, velocity: [-6, 0], delivered: 0}}
  - wait: 2s
  - expect: {ant: {in: find_leaf, delivered: 1}}
