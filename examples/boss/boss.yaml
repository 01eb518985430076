# A boss moves, shoots and grows angrier, all at once. A stun freezes all three, and then they go on.
behavior: boss

inputs:
  dist: 20               # to the player

vars:
  hp: 100
  speed: 0
  fury: 1                # speeds up its legs and its cannon

events:
  hit: {damage: float}
  stun:
  shot: {power: float}
  defeated:

transitions:
  - on: hit
    when: event.damage >= hp
    do: hp = 0
    to: dead
  - on: hit
    do: hp -= event.damage
  - on: stun
    push: stunned
    cooldown: 10s        # the player cannot keep it stunned

states:
  fighting:
    parallel: true
    suspend: speed = 0
    states:
      phase:
        states:
          proud:
            transitions:
              - {when: hp <= 60, to: angry}
          angry:
            enter: fury = 2
            transitions:
              - {when: hp <= 25, to: desperate}
          desperate:
            enter: fury = 4
            transitions:
              - every: 3s
                do: spawn imp(master = self)

      movement:
        states:
          closing_in:
            update: speed = 2 * fury
            transitions:
              - {when: dist < 5, to: circling}
          circling:
            update: speed = fury
            transitions:
              - {when: dist > 10, to: closing_in}

      weapon:
        states:
          aiming:
            transitions:
              - after: 2s / fury
                do: emit shot(power = 10 * fury)
                to: reloading
          reloading:
            transitions:
              - {after: 1s, to: aiming}

  stunned:
    transitions:
      - {after: 2s, pop: true}

  dead:
    enter: |
      speed = 0
      emit defeated
      send vanish to all imp
    final: true
