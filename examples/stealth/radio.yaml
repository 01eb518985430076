# radio.yaml
behavior: radio
members: guard
events:
  spotted: {place: vec2}
transitions:
  - on: spotted
    do: send alert(place = event.place) to members
    cooldown: 5s
