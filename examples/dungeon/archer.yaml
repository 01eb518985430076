# Shoots from afar, and runs for cover when its target comes close.
behavior: archer
use: unit

params: {max_hp: 30, speed: 3.5}
globals: {cover_points: "list<vec2, 8>"}
vars: {cover: vec2}

functions:
  # Out of the target's sight first, and then near.
  safety:
    params: {point: vec2}
    value: if(line_of_sight(target.position, point), 0, 100) - distance(position, point)

trees:
  fight: {subtree: attack, with: {move: "'shoot'", range: 7}}

extend:
  combat:
    transitions:
      - {when: "distance(position, target.position) < 4", cooldown: 10s, to: take_cover}
  engaged:
    states:
      take_cover:
        enter: cover = best(p in cover_points, safety(p))
        tree: {sequence: [task: walk_to(cover), wait: 1s]}
        on: {done: combat}
