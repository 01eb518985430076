# Finds better params for the poor ant, and writes them to poor_ant.tuned.yaml.
#
#   formic tune examples/tuned_ant/training.yaml
scenario: training
seed: 1
dt: 1/20

agents:
  - {name: spider, behavior: ../ant/spider.yaml, set: {position: [8, 0]}}
  - name: ants
    behavior: poor_ant.yaml
    count: 30
    set: {threat: spider, leaf: {random: [[-15, -15], [15, 15]]}}

steps:
  - wait: 20s
  - print: ants

tune:
  fitness: avg(ants, delivered - effort / 600 - 2 * bites)
  generations: 20
  population: 16
