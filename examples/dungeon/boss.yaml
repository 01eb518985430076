# Proud, it only cleaves. Angry, it also slams. Desperate, it calls the whole horde and fights in a frenzy.
behavior: boss
use: unit

params: {max_hp: 120, speed: 2}

trees:
  fight:
    best:
      - score: 0.9
        id: slam
        cooldown:
          - check: not in(proud)
          - {subtree: attack, with: {move: "'slam'", range: 3, damage: 12, stun: 1.5s}}
        for: 8s
      - {score: "if(in(desperate), 0.6, 0)", subtree: attack, with: {move: "'frenzy'", damage: 10}}
      - {score: 0.4, subtree: attack, with: {move: "'cleave'", damage: 6}}
    fall_through: true

extend:
  living:
    states:
      phase:                           # a third region, so a stun does not disturb it
        states:
          proud:
            transitions: [{when: hp < max_hp * 2 / 3, to: angry}]
          angry:
            enter: emit bark(line = 'you_dare')
            transitions: [{when: hp < max_hp / 3, to: desperate}]
          desperate:
            enter: emit bark(line = 'to_me'); call_friends(40); reset slam
