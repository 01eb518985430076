behavior: red
use: soldier
leader: red_captain

update: |
  let seen = nearest(blue, sight)
  enemy = seen
  if seen != none { enemy_at = seen.position }
  enemies = count_near(blue, sight)
  friends = count_near(red, sight)
