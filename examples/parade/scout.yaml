# A scout guards the route. Whatever it is doing, it is called to report now and then.
behavior: scout

params:
  call_chance: {default: 0.2, min: 0, max: 1}

events:
  trouble:

# The root is the global state: its transitions are tested in every other.
transitions:
  - every: 5s
    when: not in(reporting) and random() < call_chance
    to: reporting

states:
  patrolling:
    on: {trouble: investigating}

  investigating:
    transitions:
      - after: 10s
        to: patrolling

  resting:
    transitions:
      - after: 3s
        to: patrolling

  reporting:
    transitions:
      - after: 1s
        random: {back: 0.6, resting: 0.4}   # back is whichever state it came from
