# The dignitary is a transition table: each greeting leads to the state that returns it.
behavior: dignitary

events:
  wave:
  handshake:
  salute:

on:                      # the root's rows hold in every state
  wave: waving
  handshake: shaking_hands
  salute: saluting

states:
  walking:

  answering:
    transitions:
      - after: 0.5s
        to: walking
    states:
      waving:
        enter: send wave to event.sender
      shaking_hands:
        enter: send handshake to event.sender
      saluting:
        enter: send salute to event.sender
