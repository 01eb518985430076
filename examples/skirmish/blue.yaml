behavior: blue
use: soldier
leader: blue_captain

update: |
  let seen = nearest(red, sight)
  enemy = seen
  if seen != none { enemy_at = seen.position }
  enemies = count_near(red, sight)
  friends = count_near(blue, sight)
