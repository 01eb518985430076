# Once a second a villager weighs its needs against the time of day. A trade says what its job is.
behavior: villager

enums:
  item: [wood, chair, bread]
  plan: [rest, work, leisure]

globals: {hour_length: 5s, inn: vec2, well: vec2}

params:
  schedule:                            # from each hour on
    type: "map<int, plan, 8>"
    default: {0: rest, 6: work, 18: leisure, 22: rest}
  day_one: {type: moment, default: 0s}

inputs: {position: vec2}

vars:
  hunger: {type: float, initial: "random(0, 0.5)"}   # needs go from 0 to 1
  fatigue: 0.5
  boredom: 0
  hour: 0
  inventory: "map<item, int, 3>"
  chosen: agent<place>
  using: agent<place>

events: {payment: {bread: int}}

host:
  walk_to: {task: [vec2]}

curves:                                # how much each need matters
  hunger_urge: {logistic: [0, 1], midpoint: 0.75}
  fatigue_urge: {power: [0, 1], exponent: 4, output: [0, 0.6]}
  boredom_urge: {piecewise: [[0, 0], [0.5, 0.1], [1, 0.4]]}
  nearness: {linear: [0, 30], output: [1, 0]}

functions:
  planned:
    params: {activity: plan}
    value: schedule[max(h in schedule, h, h <= hour)] == activity
  # A free place before a taken one, and then the nearest.
  appeal:
    params: {spot: agent<place>}
    value: free(spot.users) + nearness(distance(position, spot.position))

trees:
  job: {abstract: true}

update: |
  hour = since(day_one) / hour_length % 24
  hunger = min(hunger + dt / 50, 1)
  fatigue = min(fatigue + dt / 110, 1)
  boredom = min(boredom + dt / 150, 1)

on:
  payment: {do: "inventory['bread'] += event.bread"}

transitions:
  - every: 1s
    best:
      eat: hunger_urge(hunger)
      sleep: if(planned('rest'), 0.7, 0) + fatigue_urge(fatigue)
      work: if(planned('work'), 0.5, 0)
      chat: if(planned('leisure'), 0.3, 0.1) + boredom_urge(boredom)
    inertia: 0.1

states:
  sleep:
    update: if using != none { fatigue = max(fatigue - dt / 20, 0) }
    tree:
      sequence:
        - do: chosen = best(b in agents(bed), appeal(b))
        - claim: [task: walk_to(chosen.position), do: using = chosen, repeat: {wait: 1s}]
          of: chosen.users
          patience: 0s                 # beaten to it, the tree fails and chooses again
          finally: using = none
  eat:
    tree:
      sequence:
        - selector:
            - sequence: [check: "inventory['bread'] > 0", wait: 2s, do: "inventory['bread'] -= 1"]
            - sequence: [task: walk_to(inn), wait: 2s]
        - do: hunger = 0
        - repeat: {wait: 1s}
  work:
    tree: {subtree: job}
  chat:
    tree: {sequence: [task: walk_to(well), wait: 3s, do: boredom = 0]}
