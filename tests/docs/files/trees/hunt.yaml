scenario: hunt
host: {can_see: true, walk_to: running}
agents: [{name: a, behavior: hunter.yaml, set: {prey: [3, 4]}}]
steps:
  - wait: 9s
  - expect: {a: {in: hunt, speed: 4, called: {walk_to: {arguments: [[3, 4]], count: 1}}}}
  - wait: 2s
  - expect: {a: {in: rest, halted: {walk_to: 1}}}
