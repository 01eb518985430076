# hears.yaml
scenario: a noise draws the nearest guard, who gives up in the end
host: {walk_to: {after: 4s}, say: , clear_view: false}
agents:
  - {name: ann, behavior: guard.yaml, set: {route: [[6, 0]]}}
  - {name: bob, behavior: guard.yaml, set: {position: [30, 0]}}
steps:
  - tick: 1
  - send: {to: guard, event: noise, data: {place: [3, 4], reach: 10}}
  - wait: 7s
  - expect:
      ann: {in: search, clue: [3, 4], halted: {walk_to: 1}}
      bob: {in: patrol}
  - wait: 2s
  - expect:
      ann: {in: patrol, called: {say: {arguments: [just a rat]}}}
