# An ant carries leaves home, and runs from the spider while it has none.
#
#   run_away <--> find_leaf <--> go_home
#
# No transition joins go_home and run_away, so a laden ant ignores the spider.
behavior: ant

params:                  # shared by all ants
  speed: 6
  agility: 40            # how fast the velocity can change, per second
  reach: 0.5             # this near to a leaf or to home counts as there
  danger_distance: 4
  safe_distance: 8       # well above danger_distance, so that an ant does not dither at the edge

inputs:                  # the game, or a scenario, writes these
  home: vec2
  leaf: vec2
  threat: agent<spider>

vars:                    # the ant writes these, and the game reads them
  position: vec2
  velocity: vec2
  desired: vec2          # the velocity that the active state asks for
  delivered: {type: int}

# The root updates in every state, just before the state does. This is Euler's method.
update:
  - velocity += limit(desired - velocity, agility * dt)
  - position += velocity * dt

states:
  find_leaf:             # the first state is the initial one
    update: desired = seek(position, leaf, speed)
    transitions:
      - when: distance(position, leaf) < reach
        to: go_home
      - when: alive(threat) and distance(position, threat.position) < danger_distance
        to: run_away

  go_home:
    update: desired = seek(position, home, speed)
    transitions:
      - when: distance(position, home) < reach
        do: delivered += 1
        to: find_leaf

  run_away:
    update: desired = flee(position, threat.position, speed)
    transitions:
      - when: not alive(threat) or distance(position, threat.position) > safe_distance
        to: find_leaf
