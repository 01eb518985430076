# The ant with badly chosen numbers: it is slow, clumsy and timid. The ranges say what tuning may try.
behavior: poor_ant
use: ../ant/ant

params:
  speed: {default: 3, min: 1, max: 12}
  agility: {default: 8, min: 2, max: 60}
  danger_distance: {default: 8, min: 0, max: 10}
  safe_distance: {default: 14, min: 0, max: 20}

vars:
  effort: 0              # speed has a price,
  bites: 0               # and so has courage

update:
  - effort += dot(velocity, velocity) * dt
  - if alive(threat) and distance(position, threat.position) < 2 { bites += dt }
