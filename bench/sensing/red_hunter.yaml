behavior: red_hunter
use: walker
vars: {enemy: agent, hp: 0, armor: 0}
update: |
  enemy = best(u in near(blue_hunter, sight), -u.hp - 5 * distance(u.position, position), u.armor < armor)
  walk()
