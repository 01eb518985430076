# How a soldier gets about. Other behaviours take these subtrees with `from: moves`.
behavior: moves

params:
  pace: 2          # metres a second
  sprint: 5
  turn_rate: 4     # radians a second

vars:
  position: vec2
  heading: [1, 0]

# `retry` runs its steps again in each tick until the check holds.
trees:
  turn:
    params: {toward: vec2}
    tree:
      retry:
        - do: |
            let angle = atan2(cross(heading, toward), dot(heading, toward))
            heading = rotate(heading, clamp(angle, -turn_rate * dt, turn_rate * dt))
        - check: dot(heading, toward) >= 0.99 * length(toward)

  march:
    params: {goal: vec2}
    tree:
      sequence:
        - {subtree: turn, with: {toward: goal - position}}
        - retry:
            - do: position += limit(goal - position, pace * dt)
            - check: distance(position, goal) < 0.1

  flee:
    params: {threat: vec2}
    tree:
      sequence:
        - {subtree: turn, with: {toward: position - threat}}
        - parallel:
            - repeat: {do: position += heading * sprint * dt}
            - wait: 3s
          needs: any
