# patrols.yaml
scenario: a guard walks there and back
host: {walk_to: {after: 4s}, say: , clear_view: false}
agents:
  - {name: ann, behavior: guard.yaml, set: {far_end: [6, 0]}}
steps:
  - wait: 6s
  - expect:
      ann:
        in: patrol
        called: {walk_to: {arguments: [[0, 0], 1.5], count: 1}}
