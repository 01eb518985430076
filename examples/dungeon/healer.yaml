# Mends the friend who is worst off, on whichever side it is. While the spell cools down, it throws sparks.
behavior: healer
use: unit

params: {max_hp: 30}
vars: {patient: agent<unit>}

functions:
  needs_help:
    params: {other: agent<unit>}
    value: not hostile(other) and standing(other) and other.hp < 0.7 * other.max_hp

trees:
  fight:
    selector:
      - cooldown:
          - do: patient = best(u in near(unit, sight), -u.hp / u.max_hp, needs_help(u))
          - check: patient != none
          - task: close_in(patient, 5)
          - task: play('mend')
          - do: send heal(amount = 20) to patient
        for: 5s
      - {subtree: attack, with: {move: "'spark'", range: 6, damage: 2}}
