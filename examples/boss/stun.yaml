scenario: after a stun the boss goes on exactly where it was

agents:
  - {name: boss, behavior: boss.yaml, set: {dist: 3}}

steps:
  # The stun lands half a second before the first shot.
  - send: {to: boss, event: stun, after: 1.5s}
  - wait: 3s
  - expect: {boss: {in: stunned, speed: 0, emitted: {event: shot, count: 0}}}

  - wait: 0.5s
  - expect: {boss: {in: [proud, circling, aiming], speed: 1}}
  - wait: 0.5s
  - expect: {boss: {in: reloading, emitted: shot}}

  # A second stun comes too soon.
  - send: {to: boss, event: stun}
  - tick: 1
  - expect: {boss: {in: fighting}}
