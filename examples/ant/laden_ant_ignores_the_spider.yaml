scenario: a laden ant walks straight past the spider

agents:
  - {name: ant, behavior: ant.yaml, set: {position: [12, 0], leaf: [12, 0], threat: spider}}
  - {name: spider, behavior: spider.yaml, set: {position: [6, 0], turn_rate: 0}}

steps:
  - tick: 1
  - expect: {ant: {in: go_home}}

  # It is right beside the spider now.
  - wait: 1s
  - expect: {ant: {in: go_home, position: {min: [5, 0], max: [7, 0]}}}

  - wait: 1.2s
  - expect: {ant: {delivered: 1}}
