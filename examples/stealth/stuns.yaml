# stuns.yaml
scenario: a stun holds up the radio call, and a player who hides escapes it
globals: {player: [5, 0]}
host: {walk_to: running, say: , clear_view: true}
agents:
  - {name: base, behavior: radio.yaml}
  - {name: ann, behavior: guard.yaml, squad: base}
  - {name: bob, behavior: guard.yaml, squad: base, set: {position: [30, 0]}}
steps:
  - wait: 0.5s
  - send: {to: ann, event: stun}
  - wait: 2s
  - expect: {ann: {in: stunned}, bob: {in: patrol}}
  - save: stunned.snap

  - wait: 2s
  - expect: {ann: {in: chase}, bob: {in: search}}

  - load: stunned.snap
  - host: {clear_view: false}
  - wait: 2s
  - expect: {ann: {in: search}, bob: {in: patrol}}
