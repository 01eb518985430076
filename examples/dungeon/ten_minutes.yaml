# To watch: formic inspect examples/dungeon/ten_minutes.yaml
scenario: ten minutes in the dungeon
dt: 1/5

# All that the game supplies: movement, animation and line of sight.
host:
  walk_to: {speed: speed, facing: facing}
  close_in: {speed: speed, reach: argument 2, facing: facing}
  play: {after: 0.5s}
  line_of_sight: {walls: [[[10, 3], [10, 7]], [[16, 10], [16, 14]], [[22, 3], [22, 7]]]}

globals: {cover_points: [[9, 5], [11, 5], [15, 12], [17, 12], [21, 5], [23, 5]]}

agents:
  - {name: player, behavior: hero.yaml, set: {position: [0, 0], route: [[0, 0], [14, 8], [30, 9], [16, 1]]}}
  - {name: cleric, behavior: healer.yaml, set: {faction: party, position: [0, 2], route: [[0, 2], [13, 9], [28, 10], [15, 2]]}}
  - {name: gob, behavior: grunt.yaml, set: {position: [14, 2], route: [[14, 2], [14, 9]]}}
  - {name: hob, behavior: grunt.yaml, set: {position: [18, 8], route: [[18, 8], [12, 9]]}}
  - {name: nob, behavior: grunt.yaml, set: {position: [19, 2], route: [[19, 2], [13, 6]]}}
  - {name: bowman, behavior: archer.yaml, set: {position: [20, 10], route: [[20, 10], [14, 7]]}}
  - {name: shield, behavior: shield_bearer.yaml, set: {position: [25, 9], route: [[25, 9], [19, 8]]}}
  - {name: shaman, behavior: healer.yaml, set: {position: [26, 12], route: [[26, 12], [21, 9]]}}
  - {name: warlord, behavior: boss.yaml, set: {position: [34, 9], route: [[34, 9], [30, 9]]}}

always:
  # At most two attack the player, and no token stays with someone who has stopped fighting it.
  - count(u in agents(unit), u.attacking and u.target == player) <= 2
  - 2 - free(player.attackers) <= count(u in agents(unit), u.target == player and in(u, combat))
  # The stunned and the fallen neither attack nor block.
  - all(u in agents(unit), in(u, combat) or not u.attacking)
  - in(shield, combat) or not shield.shield_up
  # Nobody fights a friend, heals an enemy or heals too much.
  - all(u in agents(unit), u.target == none or u.target.faction != u.faction)
  - all(h in agents(healer), h.patient == none or h.patient.faction == h.faction)
  - all(u in agents(unit), u.hp <= u.max_hp)

steps:
  # The boss walks to the far end of its route, and back.
  - until: warlord.position == warlord.route[1]
  - until: warlord.position == warlord.route[0]

  # Two attack while others wait their turn.
  - until: count(u in agents(unit), u.attacking and u.target == player) == 2 and count(u in agents(unit), u.target == player) > 2
  - until: in(bowman, take_cover)
  - until: shield.shield_up
  - until: in(player, stunned)
  - {until: "any(u in agents(unit), in(u, search))", within: 120s}
  - {until: "in(warlord, desperate)", within: 180s}

  # A save in the middle of a grunt's attack, a patch, and the old save loaded into the new version.
  - {until: time >= 270s, within: 270s}
  - until: any(g in agents(grunt), g.attacking and g.target == player)
  - save: dungeon.snap
  - expect: {grunt: {called: {play: {arguments: [lunge], count: 0}}}}
  - reload: grunt_v2.yaml
  - wait: 10s
  - load: dungeon.snap
  - until: any(g in agents(grunt), g.attacking and g.target == player)
    within: 0s

  # The tenth minute is as lively as the first.
  - {until: time >= 540s, within: 300s}
  - until: count(u in agents(unit), u.attacking and u.target == player) == 2
    within: 45s
  - until: any(u in agents(unit), in(u, stunned))
    within: 10s
  - until: any(u in agents(unit), in(u, patrol))
    within: 5s
  - until: time >= 600s and time < 601s

  - expect:
      all unit: {status: running}
      player: {emitted: {event: bark, data: {line: who_goes_there}, count: {min: 10}}}
      grunt: {called: {play: {arguments: [lunge], count: {min: 10}}}}
      bowman: {called: {play: {arguments: [shoot], count: {min: 10}}}}
      cleric: {called: {play: {arguments: [mend]}}}
      shaman: {called: {play: {arguments: [mend]}}}
      shield: {called: {play: {arguments: [bash]}}}
      warlord: {called: {play: {arguments: [frenzy]}}, emitted: {event: bark, data: {line: to_me}}}
