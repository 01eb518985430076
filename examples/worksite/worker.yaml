# A worker does as the foreman says. The game does the walking, and says how the heat tells on each worker.
behavior: worker
leader: foreman

inputs:
  heatstroke: 0    # from 0 to 1

vars:
  on_duty: false

host:
  walk_to: {task: [vec2]}
  lay_brick: {action: []}

events:
  work:
  rest:
  take_shelter:

on: {work: working, rest: resting, take_shelter: sheltering}

states:
  waiting:

  working:
    enter: on_duty = true
    exit: on_duty = false
    tree:
      sequence:
        - retry: {task: "walk_to(leader.wall + vec2(2 * slot, 0))"}
          times: 3
        - repeat:
            - wait: 2s
            - do: lay_brick()
    on: {failed: waiting}

  resting:
    tree:
      sequence:
        - task: walk_to(leader.hut)
        - retry: {check: heatstroke < 0.2}
    on: {done: working}

  sheltering:
    tree: {task: walk_to(leader.hut)}
    on: {done: waiting}
