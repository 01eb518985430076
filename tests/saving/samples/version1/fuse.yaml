events: {bang: }
states:
  burning: {enter: send bang after 1s, on: {bang: blown}}
  blown:
