# The patch that ten_minutes.yaml applies in the middle of a fight: grunts learn to lunge.
behavior: grunt
use: unit

trees:
  fight:
    selector:
      - cooldown: {subtree: attack, with: {move: "'lunge'", range: 3, damage: 7}}
        for: 6s
      - {subtree: attack, with: {move: "'swing'"}}
