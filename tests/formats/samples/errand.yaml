# Used by format_1.yaml.
params: {pace: 1}
vars: {walked: 0}
trees:
  stroll: {do: walked += 1}
states:
  walk:
    update: walked += pace * dt
