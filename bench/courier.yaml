# The mail workload: in its first tick an agent sends one delayed message, if it writes at all.
behavior: courier
events:
  letter: {weight: float}
inputs: {writes: false, pen_pal: agent<courier>, delay: 0}
vars: {received: 0}
transitions:
  - {on: letter, do: received += event.weight}
states:
  writing:
    transitions:
      - after: 0s
        do: if writes { send letter(weight = 1) to pen_pal after delay }
        to: waiting
  waiting:
