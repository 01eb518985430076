behavior: blue_flier
use: flier
vars: {enemy: agent, friends: int}
update: |
  enemy = nearest(red_flier, sight)
  friends = count_near(blue_flier, earshot)
  fly()
