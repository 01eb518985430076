scenario: each archetype plays its part, in a room of its own
dt: 1/5
host:
  walk_to: {speed: speed, facing: facing}
  close_in: {speed: speed, reach: argument 2, facing: facing}
  play: {after: 0.5s}
  line_of_sight: {walls: [[[-3, 1], [-3, 9]]]}
globals: {cover_points: [[-1, 0], [-9, 9], [-5, 4]]}
agents:
  - {name: bowman, behavior: archer.yaml, set: {route: [[0, 0]]}}
  - {name: shield, behavior: shield_bearer.yaml, set: {position: [100, 0], route: [[100, 0]]}}
  - {name: shaman, behavior: healer.yaml, set: {position: [200, 0], route: [[200, 0]]}}
  - {name: gob, behavior: grunt.yaml, set: {position: [200, 2], route: [[200, 2]], hp: 5}}
  - {name: warlord, behavior: boss.yaml, set: {position: [300, 0], route: [[300, 0]]}}
  - {name: dummy, behavior: hero.yaml, set: {position: [3, 0], route: [[0, 0]]}}
  - {name: rogue, behavior: hero.yaml, set: {position: [90, 0], route: [[0, 0]]}}
steps:
  - pause: [dummy, rogue]

  # The archer takes the nearer of the two points behind the wall.
  - {until: "bowman.position == vec2(-5, 4)", within: 4s}

  # The shield stops a blow from the front, but not one from behind. A stun brings it down.
  - set: {dummy.position: [101, 0]}
  - {until: shield.shield_up, within: 4s}
  - send: {to: shield, event: hit, from: dummy, data: {damage: 30}}
  - send: {to: shield, event: hit, from: rogue, data: {damage: 5, stun: 1s}}
  - tick: 1
  - expect: {shield: {hp: 55, in: stunned, shield_up: false}}

  # The healer mends its friend once, and then has to wait.
  - set: {dummy.position: [204, 0]}
  - {until: gob.hp == 25, within: 3s}
  - wait: 4s
  - expect: {gob.hp: 25}
  - {until: gob.hp == 40, within: 4s}

  # The boss slams only once it is angry, and then every 8 seconds, unless despair ends the wait.
  - set: {dummy.position: [301, 0]}
  - wait: 4s
  - expect: {warlord: {in: proud, called: {play: {arguments: [slam], count: 0}}}}
  - set: {warlord.hp: 60}
  - wait: 5s
  - expect: {warlord: {in: angry, called: {play: {arguments: [slam], count: 1}}}}
  - set: {warlord.hp: 20}
  - wait: 3s
  - expect: {warlord: {in: desperate, called: {play: {arguments: [slam], count: 2}}}}
  - expect: {warlord: {called: {play: {arguments: [frenzy]}}}}

  # A stun in the middle of an attack gives the token back.
  - {until: warlord.attacking, within: 2s}
  - send: {to: warlord, event: hit, from: dummy, data: {stun: 2s}}
  - tick: 1
  - {until: "in(warlord, stunned) and free(dummy.attackers) == 2", within: 0s}
