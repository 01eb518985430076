# It passes with twin.yaml in place of enemy.lua too.
scenario: duel
dt: 1/64
agents:
  - {name: e, behavior: enemy.lua}
steps:
  - tick: 1
  - expect: {e: {in: idle, speed: 0}}
  - set: {e.dist: 10}
  - wait: 0.25s
  - expect: {e: {in: chase, speed: 2}}
  - set: {e.dist: 1}
  - tick: 1
  - expect: {e: {in: attack, speed: 0}}
  - wait: 0.75s
  - expect: {e: {blows: 1, emitted: strike}}
  - send: {to: e, event: hit, data: {damage: 10}}
  - tick: 1
  - expect: {e: {in: attack, hp: 90}}
  - send: {to: e, event: hit, data: {damage: 40}}
  - wait: 2s
  - expect: {e: {in: stunned, hp: 50, blows: 1}}
  - tick: 1
  - expect: {e: {in: attack, blows: 1}}
  - wait: 0.25s   # The swing goes on from where the stun stopped it.
  - expect: {e: {blows: 2}}
  - set: {e.dist: 50}
  - tick: 2
  - expect: {e: {in: idle, speed: 0}}
