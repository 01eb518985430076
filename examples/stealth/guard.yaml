# guard.yaml
behavior: guard
leader: radio
params:                           # the same for all guards
  walk: 1.5
  run: 4
  sight: 8
  patience: 8s
globals:                          # the game writes these, once for the whole world
  player: vec2
inputs:                           # the game writes these
  position: vec2
  route: list<vec2, 64>
vars:                             # the guard writes these
  next: int
  clue: vec2
  sees: false
events:
  noise: {place: vec2, reach: float}
  alert: {place: vec2}
  caught:
  stun:
host:                             # the game does these
  walk_to: {task: [vec2, float]}
  say: {action: [symbol]}
  clear_view: {query: [vec2, vec2], returns: bool}
update: sees = distance(position, player) < sight and clear_view(position, player)
on:
  stun: {push: stunned}
states:
  unaware:
    transitions:
      - when: sees
        to: chase
      - on: alert
        do: clue = event.place; say('on my way')
        to: search
      - on: noise
        when: distance(position, event.place) < event.reach
        do: clue = event.place; say('what was that?')
        to: search
    states:
      patrol:
        tree:
          sequence:
            - check: size(route) > 0
            - task: walk_to(route[next % size(route)], walk)
            - do: next += 1
            - wait: 1s
      search:
        tree:
          sequence:
            - task: walk_to(clue + vec2(random(-1, 1), random(-1, 1)), walk)
            - wait: 1s
        transitions:
          - after: patience
            do: say('just a rat')
            to: patrol
  chase:
    enter: say('stop right there')
    tree:
      reactive_sequence:          # starts from the top in every tick
        - check: sees
        - do: clue = player
        - retry:                  # takes a new aim twice a second
            timeout:
              task: walk_to(clue, run)
            after: 0.5s
    on: {failed: search}
    transitions:
      - after: 1s
        do: send spotted(place = clue) to leader
      - when: distance(position, player) < 1
        do: emit caught
        once: true
  stunned:
    enter: say('ugh')
    transitions:
      - {after: 3s, pop: true}
