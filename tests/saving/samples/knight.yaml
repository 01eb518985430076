# With captain.yaml, the behaviours of the sample files. They must stay as they are.
behavior: knight
leader: captain
params: {courage: {default: 2, min: 0, max: 9}}
globals: {night: false}
inputs: {dist: 100}
vars: {hp: 100, steps: int, post: vec2, mood: "calm", luck: 0, rival: agent<knight>}
events: {hit: {damage: float}, order: {place: vec2}, remind: }
host:
  can_see: {query: [float], returns: bool}
  walk_to: {task: [vec2]}
update: luck = random()
transitions:
  - {on: hit, do: hp -= event.damage, push: stunned}
  - {every: 0.75s, do: steps += 1}
states:
  duty:
    parallel: true
    states:
      legs:
        history: shallow
        states:
          stand: {on: {order: {do: post = event.place, to: march}}}
          march:
            tree: {sequence: [task: walk_to(post), wait: 1s]}
            on: {done: stand}
      eyes:
        states:
          watch: {transitions: [{when: dist < 20 and can_see(dist), cooldown: 3s, to: shout}]}
          shout:
            interruptible: false
            enter: mood = 'angry'; send remind after 2s
            transitions: [{after: 1s, back: true}]
  stunned:
    transitions: [{after: 1s, pop: true}]
