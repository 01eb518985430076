# Flies to and fro in a cube around its home. Its users sense first, and then call `fly`.
behavior: flier
params: {sight: 10, earshot: 5}
vars: {position: vec3, velocity: vec3, home: vec3, roam: 0}
functions:
  fly:
    do: |
      position += velocity * dt
      if abs(position.x - home.x) > roam { velocity.x = -velocity.x }
      if abs(position.y - home.y) > roam { velocity.y = -velocity.y }
      if abs(position.z - home.z) > roam { velocity.z = -velocity.z }
