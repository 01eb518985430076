# patrols.yaml
scenario: a guard walks its route, and starts again
host: {walk_to: {after: 4s}, say: , clear_view: false}
agents:
  - {name: ann, behavior: guard.yaml, set: {route: [[6, 0], [6, 6], [0, 0]]}}
steps:
  - wait: 12s
  - expect:
      ann:
        in: patrol
        called: {walk_to: {arguments: [[0, 0], 1.5], count: 1}}
  - wait: 5s
  - expect: {ann: {called: {walk_to: {arguments: [[6, 0], 1.5], count: 2}}}}
