# Evolves the naive ant's network, and writes naive_ant.tuned.yaml with its weights.
#
#   formic tune examples/evolved_ant/evolution.yaml
scenario: evolution
seed: 1
dt: 1/20

agents:
  - {name: ants, behavior: naive_ant.yaml, count: 16, set: {leaf: {random: [[-10, -10], [10, 10]]}}}

steps:
  - wait: 15s
  - print: ants

tune:
  # At first nobody delivers, so coming near the goal has to count for something.
  fitness: avg(ants, delivered - distance(position, goal) / 20)
  values: steer
  method: genetic
  spread: 1
  generations: 16
  seeds: 2
