# calls.yaml
scenario: a guard who sees the player calls the squad
globals: {player: [5, 0]}
host: {walk_to: running, say: , clear_view: true}
agents:
  - {name: base, behavior: radio.yaml}
  - {name: ann, behavior: guard.yaml, squad: base}
  - {name: bob, behavior: guard.yaml, squad: base, set: {position: [30, 0]}}
steps:
  - wait: 0.5s
  - expect: {ann: {in: chase}, bob: {in: patrol}}
  - wait: 1s
  - expect: {ann: {in: chase}, bob: {in: search, clue: [5, 0]}}
  - host: {clear_view: false}
  - set: {player: [7, 0]}
  - tick: 1
  - expect: {ann: {in: search, clue: [5, 0]}}
