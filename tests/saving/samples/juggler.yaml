# The behaviour of the juggler samples, which has every kind of memory but a task. It must stay as it is.
behavior: juggler
vars: {n: int, roll: 0, stay: 0}
events: {poke: {force: float}}
update: roll = random()
transitions:
  - {every: 0.35s, when: roll < 0.3, do: send poke(force = roll) after 0.2s}
  - {when: roll > 0.99, once: true, do: n += 100}
states:
  show:
    history: deep
    transitions:
      - {on: poke, cooldown: 0.3s, push: flinch}
      - {after: 1.7s, when: roll < 0.1, to: backstage}
    states:
      act:
        update: stay = time_in_state
        transitions: [{when: roll < 0.01, to: bow}]
        tree:
          parallel:
            - repeat:
                sequence:
                  - do: n += 1
                  - cooldown: {cooldown: {wait: 0.1s}, for: 0.3s}
                    for: 0.3s
                  - random: [wait: 0.2s, {retry: [wait: 0.1s, check: roll > 0.5], times: 3}]
              times: 4
            - round_robin: [wait: 0.3s, {timeout: {wait: 1s}, after: 0.6s}, invert: {check: roll > 2}]
            - reactive_selector: [check: roll > 0.98, {selector: [check: roll > 0.9, machine: spin]}]
            - best: [{score: roll, succeed: {wait: 0.4s}}, {score: 0.9, wait: 0.25s}]
              inertia: 0.5
          needs: 2
        states:
          spin:
            states:
              left: {transitions: [{after: 0.15s, to: right}]}
              right: {transitions: [{after: 0.15s, when: roll < 0.7, back: true}, {after: 0.2s, to: still}]}
              still: {final: true}
      bow:
        interruptible: false
        transitions: [{after: 0.6s, back: true}]
      flinch:
        recursive: true
        transitions: [{after: 0.45s, pop: true}]
  backstage:
    transitions: [{after: 0.5s, to: show}]
