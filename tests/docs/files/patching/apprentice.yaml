behavior: smith
vars: {gold: 10}
host: {craft: {task: []}}
tree: {sequence: [do: gold -= 5, task: craft(), do: gold += 20]}
