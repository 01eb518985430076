behavior: blue_scout
use: walker
vars: {enemy: agent, friends: int}
update: |
  enemy = nearest(red_scout, sight)
  friends = count_near(blue_scout, earshot)
  walk()
