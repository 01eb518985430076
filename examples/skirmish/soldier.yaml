# A soldier fights for its captain's faction.
behavior: soldier
leader: captain

enums: {side: [red, blue]}

params:
  sight: 12
  range: 6
  damage: 8

vars:
  faction: side
  hp: 100
  post: vec2              # its place in the camp
  enemy: agent<soldier>   # the nearest one in sight
  enemy_at: vec2          # where one was last seen
  enemies: int            # how many of each side are in sight
  friends: int

functions:
  hostile: {params: {other: agent<soldier>}, value: other.faction != faction}

events:
  advance:
  attack:
  flank:
  retreat:
  regroup:
  hit: {damage: float}

trees:
  fight:
    selector:
      - sequence:
          - check: enemies > 0 and distance(position, enemy_at) <= range
          - {subtree: turn, from: moves, with: {toward: enemy_at - position}}
          - do: send hit(damage = damage * random(0.5, 1.5)) to enemy
          - wait: 1s
      - do: position += limit(enemy_at - position, pace * dt)

enter: |
  faction = leader.faction
  post = leader.camp + vec2(0, slot)
  position = post
  enemy_at = leader.objective

update: |
  enemy = best(s in near(soldier, sight), -distance(s.position, position), hostile(s))
  if enemy != none { enemy_at = enemy.position }
  enemies = count(s in near(soldier, sight), hostile(s))
  friends = count_near(soldier, sight) - enemies

on:
  hit:
    do: |
      hp -= event.damage
      if hp <= 0 { despawn }
  advance: advancing
  attack: fighting
  flank:
    - {when: slot % 2 == 1, to: flanking}
    - {to: fighting}                        # the others keep the enemy busy
  retreat: fleeing
  regroup: regrouping
  leader_died: fleeing

states:
  regrouping:
    tree:
      sequence:
        - {subtree: march, from: moves, with: {goal: post}}
        - repeat: {do: "hp = min(hp + 20 * dt, 100)"}

  advancing:
    tree: {subtree: march, from: moves, with: {goal: leader.objective + post - leader.camp}}

  flanking:
    tree: {subtree: march, from: moves, with: {goal: leader.flank_at}}
    on: {done: fighting}

  fighting:
    tree: {subtree: fight}
    transitions:
      - when: hp < 30 and enemies > friends
        to: fleeing

  fleeing:
    tree: {subtree: flee, from: moves, with: {threat: enemy_at}}
    on: {done: regrouping}
