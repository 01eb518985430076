# A colony gathers leaves while a spider circles the anthill.
#
#   formic run examples/ant/colony.yaml --agents 100000
scenario: colony
seed: 1
dt: 1/30

agents:
  - name: spider
    behavior: spider.yaml
    set: {position: [10, 0]}
  - name: ants
    behavior: ant.yaml
    count: 1000          # --agents replaces this
    set:
      threat: spider
      position: {random: [[-2, -2], [2, 2]]}
      leaf: {random: [[-20, -20], [20, 20]]}

steps:
  - expect: {ants: {in: find_leaf, delivered: 0}}
  - wait: 20s
  - print: ants          # "total delivered" is the colony's harvest
  - expect:
      ants:
        sum_of: {delivered: {min: 1000}}
        count_in: {go_home: {min: 1}, run_away: {min: 1}}
