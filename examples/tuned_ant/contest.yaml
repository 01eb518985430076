scenario: tuned ants deliver at least twice as much as poor ones
seed: 1000               # not one that they were trained on
dt: 1/20

agents:
  - {name: spider, behavior: ../ant/spider.yaml, set: {position: [8, 0]}}
  - {behavior: poor_ant.yaml, count: 100, set: &start {threat: spider, leaf: {random: [[-15, -15], [15, 15]]}}}
  - {behavior: tuned_ant.yaml, count: 100, set: *start}

steps:
  - wait: 20s
  - print: [poor_ant, tuned_ant]
  - expect:
      poor_ant: {sum_of: {delivered: {max: 200}}}
      tuned_ant: {sum_of: {delivered: {min: 400}}}
