# A foreman watches the weather and the crew, and asks the next site for help when short of hands.
behavior: foreman
members: worker

globals:
  temperature: 25
  storm: false

params:
  hands_needed: 3

inputs:
  wall: vec2
  hut: vec2
  neighbour: agent<foreman>

events:
  need_a_hand:
  work:            # `event.sender` could be anyone, so what is sent to it is declared here
  take_shelter:

states:
  open:
    on:
      member_joined: {do: send work to event.sender}
      need_a_hand:
        when: count(members, on_duty) > hands_needed
        do: |
          let freshest = best(members, -heatstroke, on_duty)
          join freshest to event.sender
    transitions:
      - when: storm or temperature > 40
        to: closed
      - every: 1s
        when: any(members, on_duty and heatstroke > 0.7)
        do: send rest to best(members, heatstroke, on_duty)
      - every: 5s
        when: count(members, on_duty) < hands_needed
        do: send need_a_hand to neighbour

  closed:
    enter: send take_shelter to members
    on:
      member_joined: {do: send take_shelter to event.sender}
    transitions:
      - when: not storm and temperature < 35
        do: send work to members
        to: open
