# Tests the lookout without the game: `host` stands in for its functions.
scenario: alarm

host:
  can_see_player: true
  play_sound:

agents:
  - {name: lookout, behavior: lookout.yaml}

steps:
  - expect: {lookout: {in: watching}}
  - tick: 1
  - expect: {lookout: {in: alarmed}}
