scenario: forge
host: {craft: {result: success, after: 2s}}
agents: [{name: a, behavior: apprentice.yaml}]
steps:
  - wait: 1s
  - reload: smith.yaml
  - wait: 2s
  - expect: {a: {gold: 25, called: {craft: 1}}}
