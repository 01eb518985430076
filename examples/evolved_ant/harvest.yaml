scenario: evolved ants deliver leaves, and naive ones do not
seed: 1000               # not one that they were trained on
dt: 1/20

agents:
  - {behavior: naive_ant.yaml, count: 100, set: &start {leaf: {random: [[-10, -10], [10, 10]]}}}
  - {behavior: evolved_ant.yaml, count: 100, set: *start}

steps:
  - wait: 15s
  - print: [naive_ant, evolved_ant]
  - expect:
      naive_ant: {sum_of: {delivered: {max: 10}}}
      evolved_ant: {delivered: {min: 1}, sum_of: {delivered: {min: 400}}}
