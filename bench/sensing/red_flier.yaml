behavior: red_flier
use: flier
vars: {enemy: agent, friends: int}
update: |
  enemy = nearest(blue_flier, sight)
  friends = count_near(red_flier, earshot)
  fly()
