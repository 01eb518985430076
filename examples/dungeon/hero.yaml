# Stands in for the player: it tours the dungeon, and opens each fight with a kick that stuns.
behavior: hero
use: unit

params: {faction: party, max_hp: 400, speed: 3}

trees:
  fight:
    selector:
      - cooldown: {subtree: attack, with: {move: "'kick'", stun: 2s}}
        for: 7s
      - {subtree: attack, with: {move: "'slash'", damage: 14}}
