# The behaviour of the porter samples, which has claims, bookmarks, deferred events and the like. It must stay as it is.
behavior: porter
resources: {doors: 3, carts: 2}
vars: {boss: agent<porter>, loads: 0, rests: 0, beats: 0, tips: 0, heard: 0}
events: {stun: {beat: float, slow: float}, tip: {coins: float}, bell: }
update: boss = best(p in agents(porter), 0)
transitions:
  - {when: random() < 0.1, do: send tip(coins = random()) to self}
  - {when: random() < 0.1, do: send bell to self}
  - {when: random() < 0.03, do: "send stun(beat = 0.25 + random(), slow = 1 + random()) to self"}
trees:
  haul:
    vars: {trips: 0}
    tree: {sequence: [do: trips += 1, wait: 0.5s, do: loads += trips]}
parallel: true
states:
  legs:
    states:
      work:
        on: {stun: {push: dazed}}
        tree:
          reactive_selector:
            - sequence: [check: random() < 0.02, do: rests += 1]
            - memory: true
              sequence:
                - wait: 0.25s
                - claim:
                    - {claim: {subtree: haul}, of: boss.carts, finally: rests += 1}
                    - machine: unload
                  of: boss.doors
                  priority: random()
                  patience: 6s
                - random: [{sequence: [wait: 0.5s, fail]}, {sequence: [wait: 0.25s, fail]}, wait: 0.5s]
                  fall_through: true
                - parallel: [{wait_for: bell, do: heard += 1}, wait: 9s]
                  needs: first
        states:
          unload:
            states:
              lift: {transitions: [{after: 0.75s, to: down}]}
              down: {final: true}
      dazed:
        transitions:
          - {every: event.beat, do: beats += 1}
          - {every: event.slow, do: beats += 10}
          - {after: 3s, pop: true}
  hands:
    states:
      open: {on: {tip: {do: tips += event.coins, to: counting}}}
      counting:
        defer: [tip]
        transitions: [{after: 1.5s, to: open}]
  ears:
    states:
      alert: {on: {tip: {do: heard += 1}}}
