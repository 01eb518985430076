# The guard after an edit: two new names, a longer stun, and a call for help when it comes round.
behavior: guard
inputs: {dist: 100}
vars:
  pace: {default: 0, renamed_from: speed}
events:
  hit: {damage: float}
host:
  shout: {action: []}

transitions:
  - on: hit
    when: event.damage > 30
    push: dazed

states:
  idle:
    transitions:
      - {when: dist < 20, to: combat}
  combat:
    enter: pace = 5
    resume: shout()
  dazed:
    renamed_from: stunned
    transitions:
      - {after: 3s, pop: true}
