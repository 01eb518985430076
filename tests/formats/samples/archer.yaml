behavior: archer
use: [unit, errand]
enums:
  stance: [standing, kneeling]
params:
  route: {type: "list<vec2, 16>", default: [[0, 0], [8, 0.5]]}
  stock: {type: "map<symbol, int, 4>", default: {wood: 3, stone: 1}}
vars:
  temper: mood
  pose: {type: stance, default: kneeling}
  word: {type: symbol, default: mood}
  seen_at: moment
  shots: {type: float, initial: max_hp / 10}
  recent: {type: "list<float, 2>", when_full: drop_oldest}
functions:
  reach: {value: "route[1].x + stock['wood']", returns: float}
  note: {params: {into: list<float>, amount: float}, do: "append(into, amount)"}
trees:
  attack: {params: {pause: 1}, tree: {sequence: [do: shots += reach(), wait: pause]}}
on:
  hit: {do: "note(recent, event.damage); seen_at = now; temper = 'angry'", continue: true}
extend:
  active.combat:
    states: {take_cover: }
    transitions: [{when: hp < 75 and in(fight), to: take_cover}]
