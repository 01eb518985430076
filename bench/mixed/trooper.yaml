# The soldier of examples/skirmish, in a game that has walls and moves its characters itself.
behavior: trooper

params: {sight: 12, range: 6, damage: 8}

vars:
  hp: 100
  position: vec2
  post: vec2
  enemy: agent
  enemy_at: vec2
  enemies: int
  friends: int

host:
  can_see: {query: [vec2], returns: bool}
  find_cover: {query: [vec2], returns: vec2}
  plan_path: {task: [vec2]}
  walk_to: {task: [vec2, float]}

events:
  advance:
  attack:
  flank:
  retreat:
  regroup:
  hit: {damage: float}

trees:
  travel:
    params: {goal: vec2, pace: 2}
    tree:
      sequence:
        - task: plan_path(goal)
        - task: walk_to(goal, pace)

enter: |
  post = leader.camp + vec2(0, slot)
  position = post
  enemy_at = leader.objective

on:
  hit:
    do: |
      hp -= event.damage
      if hp <= 0 { despawn }
  advance: advancing
  attack: fighting
  flank:
    - {when: slot % 2 == 1, to: flanking}
    - {to: fighting}
  retreat: fleeing
  regroup: regrouping
  leader_died: fleeing

states:
  regrouping:
    tree:
      sequence:
        - {subtree: travel, with: {goal: post}}
        - repeat: {do: "hp = min(hp + 20 * dt, 100)"}

  advancing:
    tree: {subtree: travel, with: {goal: leader.objective + post - leader.camp}}

  flanking:
    tree: {subtree: travel, with: {goal: leader.flank_at}}
    on: {done: fighting}

  fighting:
    tree:
      selector:
        - sequence:
            - check: enemies > 0 and distance(position, enemy_at) <= range and can_see(enemy_at)
            - do: send hit(damage = damage * random(0.5, 1.5)) to enemy
            - wait: 1s
        - {subtree: travel, with: {goal: "position + limit(enemy_at - position, 1.5)"}}
    transitions:
      - when: hp < 30 and enemies > friends
        to: fleeing

  fleeing:
    tree: {subtree: travel, with: {goal: find_cover(enemy_at), pace: 5}}
    on: {done: regrouping}
