# Someone in the crowd greets the dignitary now and then, in a way that chance picks.
behavior: spectator

inputs:
  dignitary: agent<dignitary>

vars:
  answered: {type: int}  # greetings that were returned in kind

events:
  wave:
  handshake:
  salute:

states:
  watching:
    transitions:
      - after: random(2, 4)
        random: {waving: 0.4, shaking_hands: 0.2, saluting: 0.4}

  greeting:
    transitions:
      - after: 1s        # no answer came
        to: watching
    states:
      waving:
        enter: send wave to dignitary
        on: {wave: delighted}
      shaking_hands:
        enter: send handshake to dignitary
        on: {handshake: delighted}
      saluting:
        enter: send salute to dignitary
        on: {salute: delighted}

  delighted:
    enter: answered += 1
    transitions:
      - after: 1s
        to: watching
