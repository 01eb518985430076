events: {trip: }
host: {stroll: {task: []}}
transitions: [{when: time_in_state > 1000, push: dazed}]
states:
  walking:
    tree: {task: stroll()}
    transitions: [{on: trip, pop: true}]
  dazed:
