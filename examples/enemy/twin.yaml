# enemy.lua in YAML.
behavior: enemy
params: {sight: 20}
inputs: {dist: 100}
vars: {hp: 100, speed: 0, blows: {type: int}}
events:
  hit: {damage: float}
  strike:

on:
  hit:
    - {when: event.damage > 30, do: hp -= event.damage, push: stunned}
    - {do: hp -= event.damage}

states:
  idle:
    enter: speed = 0
    transitions:
      - {when: dist < sight, to: chase}
  chase:
    update: speed = min(speed + 8 * dt, 4)
    transitions:
      - {when: dist < 2, to: attack}
      - {when: dist >= sight, to: idle}
  attack:
    enter: speed = 0
    transitions:
      - {when: dist > 3, to: chase}
      - every: 0.5s
        do: [blows += 1, emit strike]
  stunned:
    transitions:
      - {after: 2s, pop: true}
