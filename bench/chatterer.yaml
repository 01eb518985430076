# The workload of undelayed mail: an agent sends one message in every tick, if it writes at all.
behavior: chatterer
events:
  letter: {weight: float}
inputs: {writes: false, pen_pal: agent<chatterer>}
vars: {received: 0}
update: if writes { send letter(weight = 1) to pen_pal }
transitions:
  - {on: letter, do: received += event.weight}
