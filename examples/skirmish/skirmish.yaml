# formic run examples/skirmish/skirmish.yaml --trace
#
# For a larger battle, from a scenario or from C++:
#   - load soldier.yaml and captain.yaml; they need no host function;
#   - give each captain the param `faction`, and the inputs `camp` and `objective`, such as the other side's camp 30 m away;
#   - join the soldiers to their captains before they enter: `create`, then `World::join`, then `World::start`.
# A soldier takes its place in the camp by its slot. Pairs of squads on a grid of 100 m never meet another pair.
scenario: the larger squad flanks, and the smaller one retreats and regroups
seed: 1
dt: 1/16

agents:
  - {name: ruby, behavior: captain.yaml, set: {faction: red, camp: [0, 0], objective: [30, 0]}}
  - {name: reds, behavior: soldier.yaml, count: 8, squad: ruby}
  - {name: cobalt, behavior: captain.yaml, set: {faction: blue, camp: [30, 0], objective: [0, 0]}}
  - {name: blues, behavior: soldier.yaml, count: 5, squad: cobalt}

steps:
  - expect: {reds.3: {leader: ruby, slot: 3, position: [0, 3]}}
  - wait: 2s
  - expect: {reds: {in: advancing, enemies: 0}, blues: {in: advancing}}

  # They meet. Every other red goes round the side.
  - wait: 5s
  - expect:
      reds: {count_in: {fighting: 4, flanking: 4}}
      blues: {in: fighting}

  - wait: 8s
  - expect: {cobalt: {in: retreating}, blues: {in: fleeing}, reds: {in: fighting, alive: 8}}
  - wait: 4s
  - expect: {cobalt: {in: regrouping}, blues: {in: regrouping}}
  - print: [reds, blues]
