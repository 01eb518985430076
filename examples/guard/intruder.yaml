scenario: intruder
dt: 1/64

agents:
  - {name: g, behavior: guard.yaml}
  - {name: drowsy, behavior: guard.yaml, set: {sight: 5}}

steps:
  # The player comes into view, but only one guard sees that far.
  - set: {g.dist: 12, drowsy.dist: 12}
  - wait: 0.25s
  - expect:
      g: {in: combat.chase, speed: 2}
      drowsy: {in: idle}

  # In reach, the guard strikes at once and then every second.
  - set: {g.dist: 1}
  - tick: 1
  - expect: {g: {in: attack, speed: 0, strikes: 1}}
  - wait: 2s
  - expect: {g: {strikes: 3}}
  - print: g

  # It follows a little beyond its sight, then gives up.
  - set: {g.dist: 25}
  - tick: 1
  - expect: {g: {in: chase}}
  - set: {g.dist: 40}
  - tick: 1
  - expect: {g: {in: idle}}
