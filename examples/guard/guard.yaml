# A guard stands idle until it sees the player, then chases and attacks.
behavior: guard

params:
  sight: {default: 20, min: 5, max: 60}
  reach: 2
  top_speed: 4

inputs:
  dist: 100              # to the player

vars:
  speed: 0
  strikes: {type: int}

states:
  idle:
    enter: speed = 0
    transitions:
      - when: dist < sight
        to: combat

  combat:
    transitions:         # tested in both chase and attack, before their own
      - when: dist > sight * 1.5
        to: idle
    states:
      chase:
        update: speed = min(speed + 8 * dt, top_speed)
        transitions:
          - when: dist <= reach
            to: attack
      attack:
        enter:
          - speed = 0
          - strikes += 1
        transitions:
          - when: dist > reach
            to: chase
          - after: 1s
            to: attack   # entering again strikes again
