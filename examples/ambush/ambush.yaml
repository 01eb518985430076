scenario: ambush
dt: 1/64
host:
  shout:                 # only guard_v2.yaml has it

agents:
  - {name: g, behavior: guard.yaml}
  - {behavior: guard.yaml, count: 1000}

steps:
  - set: {g.dist: 10}
  - tick: 1
  - send: {to: g, event: hit, data: {damage: 40}}
  - wait: 1s
  - expect: {g: {in: stunned, speed: 4}}

  # Loading brings the guard back.
  - save: ambush.snap
  - despawn: g
  - load: ambush.snap
  - expect: {g: {in: stunned, speed: 4}}

  # It keeps its value and its state under their new names, and the second that it has been stunned for.
  - reload: guard_v2.yaml
  - wait: 1.5s
  - expect: {g: {in: dazed, pace: 4}}
  - wait: 1s
  - expect: {g: {in: combat, called: {shout: 1}}}

  # The old save opens in the new version.
  - load: ambush.snap
  - expect: {g: {in: dazed, pace: 4}}
