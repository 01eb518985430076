behavior: red_scout
use: walker
vars: {enemy: agent, friends: int}
update: |
  enemy = nearest(blue_scout, sight)
  friends = count_near(red_scout, earshot)
  walk()
