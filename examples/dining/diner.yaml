# A diner at a zoo picnic. Animals distract it, but never in mid-bite; only a fire does that.
behavior: diner

params:
  bite: 2s

vars:
  eggs: {type: int, default: 2}
  carrots: {type: int, default: 1}
  crumbs_thrown: {type: int}

events:
  bird:
  lion:
  fire:

transitions:
  - on: fire
    force: true          # this does not wait for the bite to end
    to: fled

states:
  dining:
    on: {bird: with_bird, lion: with_lion, done: full}
    states:
      choosing:          # between two bites, an event that had to wait gets its turn
        transitions:
          - {when: eggs > carrots, to: eat_egg}
          - {when: carrots > 0, to: eat_carrot}
          - {when: eggs + carrots == 0, to: plate_empty}
      eat_egg:
        interruptible: false
        transitions:
          - {after: bite, do: eggs -= 1, to: choosing}
      eat_carrot:
        interruptible: false
        transitions:
          - {after: bite, do: carrots -= 1, to: choosing}
      plate_empty:
        final: true

  interact:
    use: interact.yaml   # what all encounters share; the children are the diner's own
    with: {patience: 3s}
    on: {bored: dining}
    states:
      with_bird:
        enter: crumbs_thrown += 1
        on: {lion: with_lion}
      with_lion:
        enter: log 'nice kitty'

  full:
    final: true
  fled:
    final: failure
