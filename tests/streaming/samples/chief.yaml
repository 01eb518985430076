# With raider.yaml, the behaviours of the sample group. They must stay as they are.
behavior: chief
members: raider
resources: {audience: 2}
vars: {strength: 0, joined: int, left: int, died: int, weakest: agent<raider>}
update:
  - strength = sum(members, hp)
  - weakest = best(members, -hp)
on:
  member_joined: {do: joined += 1}
  member_left: {do: left += 1}
  member_died: {do: died += 1}
transitions:
  - {every: 1.25s, do: send rally to all raider after 0.6s}
  - {every: 2s, when: weakest != none, do: send heal to weakest after 0.3s}
