# The states say where the ant wants to be, and a network steers it there. Its weights are random, so far.
behavior: naive_ant

networks:
  steer:                 # from the way to the goal and the velocity, to a thrust
    inputs: 4
    layers: [dense: 4, tanh, dense: 2, tanh]

inputs:
  home: vec2
  leaf: vec2

vars:
  position: vec2
  velocity: vec2
  goal: vec2
  delivered: {type: int}

update:
  - velocity = limit(velocity + steer(limit(goal - position, 2), velocity / 6) * 30 * dt, 6)
  - position += velocity * dt

states:
  find_leaf:
    enter: goal = leaf
    transitions:
      - when: distance(position, goal) < 0.5
        to: go_home
  go_home:
    enter: goal = home
    transitions:
      - when: distance(position, goal) < 0.5
        do: delivered += 1
        to: find_leaf
