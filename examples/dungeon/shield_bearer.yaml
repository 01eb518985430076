# Stuns with a bash, and between bashes stands behind a shield that stops all damage from the front.
behavior: shield_bearer
use: unit

params: {max_hp: 60, speed: 2}
vars: {shield_up: false}

functions:
  damage_taken:
    params: {attacker: agent<unit>, damage: float}
    value: if(shield_up and in_view(attacker), 0, damage)

trees:
  fight:
    selector:
      - cooldown: {subtree: attack, with: {move: "'bash'", stun: 1s}}
        for: 6s
      - sequence: [task: "close_in(target, 2)", do: shield_up = true, wait: 2s]
        finally: shield_up = false
