# The ants' threat. It walks in a circle, and rests now and then.
behavior: spider

params:
  turn_rate: 0.5         # radians a second, around [0, 0]

vars:
  position: vec2

states:
  prowl:
    update: position = rotate(position, turn_rate * dt)
    transitions:
      - after: random(3s, 6s)
        to: lurk
  lurk:
    transitions:
      - after: 1s
        to: prowl
