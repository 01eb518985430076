behavior: smith
enums:
  metal: [iron, gold]
resources:
  anvil: 1
  tongs: {capacity: 2, renamed_from: pliers}
vars:
  master: agent<smith>
  heat: 0
curves:
  urge: {power: [0, 10], exponent: 2}
  glow: {logistic: [10, 0], midpoint: 4, steepness: 6, output: [0.1, 0.9]}
  ease: {linear: [-1, 1]}
  wear: {piecewise: [[0, 1], [2.5, 0.25], [9, 0]]}
functions:
  hot:
    value: heat > 3
events:
  order: {size: float}
  bell:
trees:
  forge:
    params:
      total: 0
    vars:
      blows: int
      bar: metal
    tree:
      id: job
      sequence:
      - do: blows += 1; total += blows; bar = 'gold'
      - wait: 0.5s
      memory: true
states:
  work:
    defer: [order, bell]
    tree:
      best:
      - claim:
          subtree: forge
          with:
            total: heat
        of: master.anvil
        priority: ease(heat)
        patience: 1s
        finally: log 'done'
        score: glow(heat)
      - succeed:
        finally:
        - heat -= 1
        - log hot()
        score: urge(heat) * wear(heat)
      fall_through: true
    transitions:
    - after: 2s
      to: rest
  rest:
    tree:
      parallel:
      - wait_for: order
        when: event.size > 1
        do: heat += event.size
      - wait: 9s
      needs: first
    on:
      done: work
  away:
    defer: bell
