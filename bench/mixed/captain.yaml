# The captain of examples/skirmish, with a behaviour for each side in place of a faction.
behavior: captain
members: trooper

params:
  nerve: 60            # the squad retreats when its average hp is below this
  enough_to_flank: 6

inputs:
  camp: vec2
  objective: vec2

vars:
  flank_at: vec2

states:
  regrouping:
    enter: send regroup to members
    transitions:
      - after: 1s
        when: count(members) > 0 and all(members, hp == 100 and distance(position, post) < 1)
        to: advancing

  advancing:
    enter: send advance to members
    transitions:
      - when: any(members, enemies > 0)
        to: engaged

  engaged:
    enter: |
      let contact = avg(members, enemy_at, enemies > 0)
      let ahead = normalize(contact - avg(members, position))
      flank_at = contact + rotate(ahead, pi / 2) * 7 - ahead * 3
      if count(members) >= enough_to_flank { send flank to members } else { send attack to members }
    transitions:
      - when: avg(members, hp) < nerve
        to: retreating
      - when: all(members, enemies == 0)
        to: regrouping

  retreating:
    enter: send retreat to members
    transitions:
      - after: 4s
        to: regrouping
