# Runners close in on their pacemakers, and then match their speed.
#
#   formic tune examples/runner/chase.yaml     moves the fuzzy terms, so that they stay closer
scenario: chase
seed: 1
dt: 1/10

agents:
  - {name: ada, behavior: runner.yaml}
  - name: field
    behavior: runner.yaml
    count: 15
    set: {gap: {random: [0, 40]}, lead_speed: {random: [3, 6]}}

steps:
  - wait: 3s
  - expect: {ada: {speed: {min: 7}}}
  - wait: 27s
  - expect: {ada: {speed: {min: 3.9, max: 4.1}, gap: {min: 0, max: 8}}}

tune:
  fitness: -avg(runner, lag)
  values: choose_pace
  spread: 0.1
  generations: 30
