# A runner keeps up with a pacemaker. Fuzzy rules turn its speed and the gap into a pace, so it eases from a
# walk into a sprint and back, with no threshold to dither at.
behavior: runner

params:
  agility: 3             # how fast the speed follows the pace, per second

inputs:
  lead_speed: 4          # the pacemaker's

vars:
  gap: 30                # how far ahead the pacemaker is
  speed: 0
  lag: 0                 # the size of the gap, summed over time

fuzzy:
  choose_pace:
    inputs:
      speed:
        range: [0, 10]
        terms: {slow: ramp 4 0, normal: triangle 0 4 8, fast: ramp 4 8}
      distance:
        range: [-10, 40]
        terms: {near: ramp 10 0, far: ramp 0 20}
    outputs:
      pace:
        range: [0, 10]
        terms: {walk: triangle 0 1.5 3, run: triangle 3 5 7, sprint: triangle 7 8.5 10}
    rules:
      - if distance is near then pace is walk
      - if speed is slow and distance is far then pace is run
      - if speed is normal and distance is not very far then pace is run
      - if speed is fast and distance is near then pace is walk
      - if speed is not slow and distance is far then pace is sprint

update:
  - speed += (choose_pace(speed, gap) - speed) * agility * dt
  - gap += (lead_speed - speed) * dt
  - lag += abs(gap) * dt
