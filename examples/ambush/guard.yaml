# A guard that a heavy blow stuns.
behavior: guard
inputs: {dist: 100}
vars: {speed: 0}
events:
  hit: {damage: float}

transitions:
  - on: hit
    when: event.damage > 30
    push: stunned

states:
  idle:
    transitions:
      - {when: dist < 20, to: combat}
  combat:
    enter: speed = 4
  stunned:
    transitions:
      - {after: 2s, pop: true}
