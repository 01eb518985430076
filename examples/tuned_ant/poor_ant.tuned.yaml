format: 1
tuned_for: poor_ant
params:
  speed: 8.755103
  agility: 58.487896
  danger_distance: 3.290056
  safe_distance: 2.9826846
