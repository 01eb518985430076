# formic run examples/boss/fight.yaml --trace
scenario: a fight through all three phases

agents:
  - {name: boss, behavior: boss.yaml}

steps:
  - wait: 2s
  - expect:
      boss:
        in: [proud, closing_in, reloading]
        emitted: {event: shot, data: {power: 10}, count: 1}

  # Each region changes on its own.
  - send: {to: boss, event: hit, data: {damage: 45}}
  - set: {boss.dist: 3}
  - tick: 1
  - expect: {boss: {in: [angry, circling, reloading], hp: 55, speed: 2}}

  - send: {to: boss, event: hit, data: {damage: 35}}
  - wait: 7s
  - print: boss
  - expect:
      boss: {in: desperate}
      imp: {alive: 2, speed: 12}   # a behaviour's name means all of its agents

  - send: {to: boss, event: hit, data: {damage: 20}}
  - tick: 2
  - expect:
      boss: {in: dead, status: finished, emitted: defeated}
      imp: {alive: 0}
