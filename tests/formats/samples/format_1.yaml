# Every key of format 1. This file only grows, to show that old files still load.
behavior: keeper
format: 1
members: keeper
leader: keeper
position: post
params:
  sight: {default: 20, min: 5, max: 60}
  patience: 500ms
inputs: {dist: 100, armed: true}
vars:
  speed: 0.5
  rounds: {type: int, default: 3}
  post: [1, 2]
  heading: vec3
  partner: agent<keeper>
  mood: "calm"
globals:
  alarm: false
host:
  can_see: {query: [agent], returns: bool}
  shout: {action: [symbol, float]}
  walk_to: {task: [vec2]}
events:
  hit: {damage: float, weight: {type: int, default: 2}}
  order:
  rally:
stack_limit: 8
trees:
  pause: {wait: 0.1s}
  dash:
    params: {goal: vec2, pace: 4}
    tree:
      timeout:
        - do: speed = pace
        - task: walk_to(goal)
      after: 0.3s

enter: rounds += 1
transitions:
  - when: alarm and not in(chase)
    to: chase
    cooldown: 0.1s
  - {on: hit, when: event.damage > event.weight, push: stunned, recursive: true, force: true}
on: {order: drill}
initial: watch
states:
  chase:
    enter:
      - mood = 'angry'
      - shout(mood, 1.5)
    update: |
      let gain = 8 * dt
      speed = min(speed + gain, 4)
    exit: mood = 'calm'
  watch:
    transitions:
      - when: armed and (dist < sight or can_see(partner))
        to: chase
    states:
      - name: stand
        transitions:
          - after: patience
            do: rounds += 1
            to: rest
      - name: rest
    suspend: speed = 0
    resume: speed = 0.25
  stunned:
    recursive: true
    interruptible: false
    transitions:
      - {after: 0.2s, pop: true}
  drill:
    parallel: true
    on:
      done: errand
      failed: {back: true}
    states:
      legs:
        history: shallow
        initial: {to: march, do: rounds += 10}
        transitions:
          - {on: [rally, hit], to: as_before, internal: true, once: true}
        states:
          as_before: {restores: deep}
          halt: {final: true}
          march:
            transitions:
              - every: 0.2s
                random: {march: 1, halt: 3}
      arms:
        states:
          draw:
            transitions:
              - {immediate: true, when: armed, to: [aim, march]}
          aim:
            transitions:
              - after: 0.3s
                best:
                  - fire: sight
                  - fumble: dist
                inertia: 1
          fire: {final: true}
          fumble: {final: failure}
  errand:
    use: errand
    with: {pace: speed + 1}
    transitions: [{after: 0.3s, to: patrol}]
  patrol:
    tree:
      parallel:
        - reactive_sequence:
            - check: armed
            - succeed: {subtree: dash, with: {goal: post}}
            - machine: look
        - round_robin:
            - {repeat: {subtree: stroll, from: errand}, times: 2}
            - {retry: fail, times: 9}
        - reactive_selector:
            - invert: succeed
            - {cooldown: {do: "rounds += count_near(keeper, 1)"}, for: 0.5s}
            - random:
                - {subtree: pause, weight: 3}
                - fail: {wait: 0.2s}
        - best:
            - {sequence: [{do: rounds += 100}, {wait: 0.6s}], score: dist}
            - {selector: [fail, {wait: 0.7s}], score: sight}
          inertia: 1
      needs: 3
    states:
      look:
        states:
          left: {transitions: [{after: 0.2s, to: right}]}
          right: {final: true}
