vars: {gold: int}
transitions: [{every: 1s, do: gold += 1}]
