behavior: red
use: trooper
leader: red_captain

update: |
  let seen = nearest(blue, sight)
  enemy = seen
  enemies = 0
  if seen != none and can_see(seen.position) {
    enemy_at = seen.position
    enemies = count_near(blue, sight)
  }
  friends = count_near(red, sight)
