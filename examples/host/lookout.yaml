# A lookout raises the alarm when it sees the player. Only the game knows what blocks its view.
behavior: lookout

host:
  can_see_player: {query: [vec2], returns: bool}
  play_sound: {action: [symbol]}

inputs:
  position: vec2

states:
  watching:
    transitions:
      - when: can_see_player(position)
        to: alarmed
  alarmed:               # formic: allow dead-end (it stays alarmed)
    enter: play_sound('horn')
