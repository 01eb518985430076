# Used by format_1.yaml.
params: {pace: 1}
vars: {walked: 0}
states:
  walk:
    update: walked += pace * dt
