# The behaviour of the hoarder samples, which has each type that came with version 2. It must stay as it is.
behavior: hoarder
enums: {mood: [calm, greedy]}
params:
  route: {type: "list<vec2, 4>", default: [[1, 2]]}
  room: 3
globals: {prices: "map<symbol, int, 4>"}
vars:
  space: {type: float, initial: room * 2}
  temper: mood
  fed_at: moment
  finds: {type: "list<int, 3>", when_full: drop_oldest}
  debts: map<agent, float, 2>
transitions:
  - every: 1s
    do: |
      append(finds, max(finds) + 1)
      for other in agents(hoarder) { debts[other] += 0.5 }
      temper = 'greedy'
      fed_at = now
