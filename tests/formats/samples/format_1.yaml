# Every key of format 1. This file stays as it is, to show that old files still load.
behavior: keeper
format: 1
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

enter: rounds += 1
transitions:
  - when: alarm and not in(chase)
    to: chase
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
