vars: {paid: 0}
host: {stroll: {task: []}}
states:
  carrying:
    tree: {sequence: [do: paid += 1, task: stroll(), do: paid += 10]}
    on: {done: resting}
  resting:
