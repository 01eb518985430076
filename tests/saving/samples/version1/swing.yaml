vars: {stamina: 1}
states:
  attack:
    on: {done: idle}
    transitions: [{immediate: true, when: stamina <= 0, push: winded}]
    states:
      swing: {transitions: [{after: 1s, do: stamina -= 1, to: swung}]}
      swung: {final: true}
  winded:
    enter: stamina = 1
    transitions: [{after: 1s, pop: true}]
  idle:
