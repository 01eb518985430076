format: 1
behavior: poor_ant
params:
  speed: 8.450178
  agility: 59.471756
  danger_distance: 5.22453
  safe_distance: 2.1117322
