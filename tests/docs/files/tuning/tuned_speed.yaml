scenario: tuned_speed
agents: [{name: a, behavior: ant.yaml}]
steps:
  - expect: {a.speed: 3.25}
