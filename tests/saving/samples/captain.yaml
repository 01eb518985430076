behavior: captain
members: knight
vars: {strength: 0}
update: strength = sum(members, hp)
states:
  muster: {transitions: [{after: 0.5s, do: "send order(place = vec2(3, 4)) to members", to: command}]}
  command:
