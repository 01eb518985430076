# With chief.yaml, the behaviours of the sample group. They must stay as they are.
behavior: raider
leader: chief
params: {nerve: 1, idol: agent}
inputs: {host: agent<chief>}
vars:
  hp: 100
  roll: 0
  rallies: int
  audiences: int
  exits: int
  in_audience: false
  foe: agent
  blamed: agent
  hurt_at: moment
  calm_for: 0
  lag: 0
  seen: {type: "list<agent, 4>", when_full: drop_oldest}
  wounds: {type: "list<moment, 3>", when_full: drop_oldest}
  grudges: {type: "map<agent, float, 4>", when_full: drop_least}
  few: "list<int, 1>"
events:
  hit: {damage: 1, by: agent, at: moment}
  stun:
  heal:
  rally:
  break:
host: {walk: {task: [agent]}}
update: |
  roll = random()
  calm_for = min(since(hurt_at), 1000)
exit: exits += 1
on:
  heal: {do: hp += nerve}
  break: {do: "few[0] = 1"}
states:
  awake:
    history: deep
    on:
      stun: {push: stunned}
      rally: {do: rallies += 1}
      hit:
        do: |
          hp -= event.damage
          foe = event.sender
          blamed = event.by
          lag = min(since(event.at), 1000)
          hurt_at = now
          append(seen, event.sender)
          append(wounds, now)
          if event.by != none { grudges[event.by] += event.damage }
          cancel heal
          send heal after 1.5s
    transitions:
      - {when: roll < 0.05, cooldown: 2s, do: "send hit(damage = 2, by = self, at = now) to foe after 0.8s"}
    states:
      roam:
        tree: {sequence: [task: walk(foe), wait: 0.5s], memory: true}
        on: {done: plead}
      plead:
        tree:
          claim: [do: in_audience = true; audiences += 1, task: walk(host), wait: 0.75s]
          of: host.audience
          finally: in_audience = false
        on: {done: brood, failed: brood}
      brood:
        interruptible: false
        transitions: [{after: 0.75s, to: roam}]
      stunned:
        defer: [hit]
        transitions: [{after: 1s, pop: true}]
