scenario: a grunt sees only what is ahead and in the open, fights who hurts it most, and searches where it lost sight
dt: 1/5
host:
  walk_to: {speed: speed, facing: facing}
  close_in: {speed: speed, reach: argument 2, facing: facing}
  play: {after: 0.5s}
  line_of_sight: {walls: [[[3, 1], [3, 9]]]}
agents:
  - {name: gob, behavior: grunt.yaml, set: {route: [[0, 0]], max_hp: 100}}
  - {name: thief, behavior: hero.yaml, set: {position: [-3, 0], route: [[0, 0]]}}
  - {name: sniper, behavior: hero.yaml, set: {position: [-30, 0], route: [[0, 0]]}}
steps:
  - pause: [thief, sniper]
  - wait: 2s
  - expect: {gob: {in: patrol}}                 # behind its back
  - set: {thief.position: [6, 4]}
  - wait: 2s
  - expect: {gob: {in: patrol}}                 # behind the wall
  - set: {thief.position: [6, 0]}
  - {until: gob.target == thief, within: 0.6s}
  - expect: {gob: {emitted: {event: bark, data: {line: who_goes_there}}}}

  # The thief slips away. The grunt goes to where it was, gives up, and walks home.
  - set: {thief.position: [60, 0], gob.speed: 0}
  - {until: "in(gob, search)", within: 3s}
  - set: {gob.speed: 5}
  - {until: "in(gob, patrol)", within: 6s}
  - expect: {gob: {position: [6, 0], emitted: {event: bark, data: {line: lost_them}}}}
  - {until: "gob.position == vec2(0, 0)", within: 3s}

  # It changes its target only for a clearly greater threat.
  - send: {to: gob, event: hit, from: thief, data: {damage: 10}}
  - tick: 1
  - send: {to: gob, event: hit, from: sniper, data: {damage: 12}}
  - tick: 1
  - expect: {gob: {target: thief, threat.size: 2}}
  - send: {to: gob, event: hit, from: sniper, data: {damage: 12}}
  - tick: 1
  - expect: {gob: {target: sniper, last_seen.sniper: [-30, 0]}}
