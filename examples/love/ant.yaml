# Save this file while the game runs, and the ants change at once. Try a `speed` of 200, a `danger_distance` of 250,
# or a new state. Lengths are in pixels.
behavior: ant

params:
  speed: 70
  agility: 420           # how fast the velocity can change, per second
  danger_distance: 85
  safe_distance: 135     # well above danger_distance, so that an ant does not dither at the edge

globals:                 # the game writes these
  home: vec2
  threat: vec2           # the mouse cursor

vars:
  position: vec2
  velocity: vec2
  desired: vec2          # the velocity that the active state asks for
  goal: vec2
  laden: false

host:
  choose_leaf: {query: [], returns: vec2}

events:
  delivered:

update:
  - velocity += limit(desired - velocity, agility * dt)
  - position += velocity * dt

# Whatever an ant was doing waits on the stack while it runs.
transitions:
  - when: distance(position, threat) < danger_distance and not in(run_away)
    push: run_away

states:
  rest:
    enter: goal = home + rotate(vec2(random(30, 75), 0), random(0, 2 * pi))
    update: desired = arrive(position, goal, speed / 2, 20)
    transitions:
      - after: random(0.5s, 3s)
        to: find_leaf

  find_leaf:
    enter: goal = choose_leaf()
    update: desired = seek(position, goal, speed * 0.5) + wander(velocity, speed * 0.6, 1.2)
    transitions:
      - when: distance(position, goal) < 10
        to: cut_leaf

  cut_leaf:
    update: desired = arrive(position, goal, speed, 30)
    transitions:
      - after: random(1s, 2.5s)
        when: distance(position, goal) < 10
        do: laden = true
        to: go_home

  go_home:
    update: desired = seek(position, home, speed * 0.4) + wander(velocity, speed * 0.45, 1)
    transitions:
      - when: distance(position, home) < 16
        do: [laden = false, emit delivered]
        to: rest

  run_away:
    update: desired = flee(position, threat, speed * 2)
    transitions:
      - when: distance(position, threat) > safe_distance
        pop: true
