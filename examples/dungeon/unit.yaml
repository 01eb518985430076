# The base of everyone in the dungeon, on both sides. It patrols, notices enemies, fights the one that it hates most,
# and searches for one that it has lost. An archetype says how it fights.
behavior: unit

enums: {side: [horde, party]}
resources: {attackers: 2}              # no more than two attack anyone at once

params:
  faction: side
  max_hp: 40
  speed: 2.5
  sight: 9
  view_cone: 0.5                       # the cosine of half its angle
  route: "list<vec2, 4>"               # its first point is home

inputs: {position: vec2}

vars:
  hp: {type: float, initial: max_hp}
  facing: [1, 0]
  waypoint: int
  threat: {type: "map<agent, float, 8>", when_full: drop_least}
  last_seen: {type: "map<agent, vec2, 8>", when_full: drop_oldest}
  target: agent<unit>
  target_seen_at: moment
  attacking: false
  barked_at: moment

events:
  hit: {damage: float, stun: float}
  heal: {amount: float}
  alarm: {enemy: agent}
  bark: {line: symbol}

host:
  walk_to: {task: [vec2]}
  close_in: {task: [agent, float]}     # until it is within that range
  line_of_sight: {query: [vec2, vec2], returns: bool}
  play: {task: [symbol]}               # an animation

functions:
  hostile: {params: {other: agent<unit>}, value: other.faction != faction}
  in_view:
    params: {other: agent<unit>}
    value: dot(facing, normalize(other.position - position)) >= view_cone
  target_in_sight: {value: "line_of_sight(position, target.position)"}
  # The present target counts for more, so that two equal enemies do not make it dither.
  most_hated: {value: "best(u in threat, threat[u] * if(u == target, 1.5, 1))"}
  standing: {params: {other: agent<unit>}, value: other.hp > 0}
  damage_taken: {params: {attacker: agent<unit>, damage: float}, value: damage}
  notice:
    params: {enemy: agent<unit>, hate: float}
    do: |
      if standing(enemy) {
        threat[enemy] += hate
        last_seen[enemy] = enemy.position
        if enemy == target { target_seen_at = now }
      }
  say:
    params: {line: symbol}
    do: if since(barked_at) > 4s { barked_at = now; emit bark(line = line) }
  call_friends:
    params: {radius: float}
    do: for u in near(unit, radius) { if not hostile(u) { send alarm(enemy = target) to u } }

trees:
  fight: {abstract: true}
  # Every attack goes through here. Whatever cuts it short, the claim gives the token back.
  attack:
    params: {move: symbol, range: 1.5, damage: 4, stun: 0}
    tree:
      sequence:
        - task: close_in(target, range + 2)
        - claim:
            - do: attacking = true
            - task: close_in(target, range)
            - task: play(move)
            - check: target_in_sight()
            - do: send hit(damage = damage, stun = stun) to target
          of: target.attackers
          finally: attacking = false
        - wait: 0.4s

states:
  living:
    parallel: true
    exit: clear(threat)
    on:
      hit:
        do: hp -= damage_taken(event.sender, event.damage); notice(event.sender, event.damage)
        force: true
        continue: true
      heal: {when: hp > 0, do: "hp = min(hp + event.amount, max_hp)"}
      alarm: {do: "notice(event.enemy, 2)"}
    transitions: [{when: hp <= 0, to: fallen}]
    states:
      senses:
        transitions:
          - every: 0.4s
            do: |
              for u in near(unit, sight) {
                if hostile(u) and in_view(u) and line_of_sight(position, u.position) { notice(u, 1) }
              }
              for u in threat {
                threat[u] *= 0.95
                if threat[u] < 0.2 or not standing(u) { remove(threat, u) }
              }

      action:
        on:
          hit: {when: event.stun > 0, to: stunned, internal: true}
        states:
          patrol:
            tree:
              sequence:
                - task: walk_to(route[waypoint % size(route)])
                - do: waypoint += 1
                - wait: 1s
            transitions: [{when: size(threat) > 0, do: "say('who_goes_there')", to: engaged}]

          engaged:
            enter: target = most_hated(); target_seen_at = now; call_friends(6)
            exit: target = none
            transitions:
              - {when: size(threat) == 0, to: patrol}
              - {when: most_hated() != target, to: engaged}
            states:
              combat:
                update: facing = normalize(last_seen[target] - position)
                tree: {subtree: fight}
                transitions: [{when: since(target_seen_at) > 2s, to: search}]
              search:
                tree:
                  sequence:
                    - task: walk_to(last_seen[target])
                    - repeat: [do: "facing = rotate(facing, pi / 2)", wait: 0.6s]
                      times: 4
                    - do: say('lost_them'); remove(threat, target)
                transitions: [{when: since(target_seen_at) < 1s, to: combat}]

          stunned:
            transitions: [{after: event.stun, to: patrol}]

  # Its ghost walks home and lives again, so that the game never runs down.
  fallen:
    tree: {sequence: [task: "play('fall')", task: "walk_to(route[0])", wait: 15s]}
    on: {done: {do: hp = max_hp; waypoint = 0, to: living}}
