# The boss spawns these. They last as long as it does.
behavior: imp

inputs:
  master: agent<boss>

vars:
  speed: 0

events:
  vanish:

update: speed = 3 * master.fury

transitions:
  - on: vanish
    do: despawn
