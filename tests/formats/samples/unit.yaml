enums: {mood: [calm, wary, angry]}
params: {max_hp: 100}
vars:
  hp: {type: float, initial: max_hp}
functions:
  reach: {abstract: true, returns: float}
  hurt: {params: {amount: float}, do: hp -= amount}
events: {hit: {damage: 10}}
trees:
  attack: {abstract: true, params: {pause: 1}}
on:
  hit: {do: hurt(event.damage)}
states:
  active:
    states:
      combat:
        states:
          fight: {tree: {subtree: attack}}
