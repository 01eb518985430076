# Walks to and fro in a square around its home. Its users sense first, and then call `walk`.
behavior: walker
params: {sight: 10, earshot: 5}
vars: {position: vec2, velocity: vec2, home: vec2, roam: 0}
functions:
  walk:
    do: |
      position += velocity * dt
      if abs(position.x - home.x) > roam { velocity.x = -velocity.x }
      if abs(position.y - home.y) > roam { velocity.y = -velocity.y }
