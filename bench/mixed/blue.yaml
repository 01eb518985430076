behavior: blue
use: trooper
leader: blue_captain

update: |
  let seen = nearest(red, sight)
  enemy = seen
  enemies = 0
  if seen != none and can_see(seen.position) {
    enemy_at = seen.position
    enemies = count_near(red, sight)
  }
  friends = count_near(blue, sight)
