# A fuzzy workload: every agent asks the system once a tick.
behavior: runner
fuzzy: {choose: pace_mamdani.fll}
inputs: {speed: 0, distance: 0}
vars: {pace: 0}
states:
  running:
    update: pace = choose(speed, distance)
