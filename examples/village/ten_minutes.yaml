# To watch: formic inspect examples/village/ten_minutes.yaml
scenario: ten minutes, or five days, in the village
dt: 1/4
host: {walk_to: {speed: 3}}
globals: {forest: [18, 8], inn: [4, 10], well: [7, 5], market: stall}

agents:
  - {name: ann, behavior: carpenter.yaml, set: {position: [3, 1]}}
  - {name: others, behavior: carpenter.yaml, count: 3, set: {position: {random: [[3, 0], [6, 4]]}}}
  - {behavior: bed.yaml, set: {position: [0, 0]}}
  - {behavior: bed.yaml, set: {position: [0, 2]}}
  - {behavior: bed.yaml, set: {position: [0, 4]}}
  - {behavior: bed.yaml, set: {position: [0, 6]}}
  - {behavior: workbench.yaml, set: {position: [12, 1]}}
  - {behavior: workbench.yaml, set: {position: [12, 4]}}
  - {name: stall, behavior: market.yaml, set: {position: [10, 10]}}

always:
  # No bed or workbench is shared, whoever uses one is there, and none stays reserved for someone who has left.
  - all(p in agents(place), count(v in agents(villager), v.using == p) <= 1)
  - all(v in agents(villager), v.using == none or v.position == v.using.position)
  - all(p in agents(place), free(p.users) == 1 or any(v in agents(villager), v.chosen == p and (in(v, sleep) or in(v, work))))
  # No step of a job is repeated or skipped: each carries one chair's worth at most, and no log is lost.
  - all(c in agents(carpenter), c.inventory['wood'] + 2 * c.inventory['chair'] <= 2)
  - all(c in agents(carpenter), c.logs_cut == c.inventory['wood'] + 2 * (c.inventory['chair'] + c.chairs_sold))
  - all(v in agents(villager), all(i in v.inventory, v.inventory[i] >= 0))
  # Nobody works at night, starves or collapses.
  - all(v in agents(villager), not in(v, work) or (v.hour >= 6 and v.hour < 18.5))
  - all(v in agents(villager), v.hunger < 1 and v.fatigue < 1)

steps:
  # A day: all in bed, more carpenters with wood than there are benches, and an evening at the well.
  - until: all(v in agents(villager), is(v.using, bed))
  - until: all(b in agents(workbench), free(b.users) == 0) and count(c in agents(carpenter), c.inventory['wood'] > 0) > 2
  - until: count(v in agents(villager), in(v, chat)) > 2

  # Ann's job outlasts a night, and a meal.
  - {until: "in(ann, sleep) and ann.logs_cut > 2 * ann.chairs_sold", within: 120s}
  - {until: "in(ann, eat) and ann.hour > 7 and ann.hour < 17 and ann.logs_cut > 2 * ann.chairs_sold", within: 120s}

  # A save while she is at a bench, a patch, and the old save loaded into the new version.
  - {until: time >= 270s, within: 270s}
  - until: is(ann.using, workbench)
  - save: village.snap
  - reload: carpenter_v2.yaml
  - until: ann.chairs_washed == 1
    within: 120s
  - load: village.snap
  - expect: {ann: {in: work, inventory.wood: 2, chairs_washed: 0}}
  - until: ann.chairs_washed == 1
    within: 120s

  # The tenth minute is as lively as the first.
  - {until: time >= 540s, within: 300s}
  - {until: "any(v in agents(villager), is(v.using, workbench))", within: 15s}
  - {until: "any(v in agents(villager), in(v, chat))", within: 35s}
  - {until: "any(v in agents(villager), is(v.using, bed))", within: 30s}
  - until: time >= 600s and time < 601s
  - expect:
      carpenter: {status: running, chairs_sold: {min: 6}, chairs_washed: {min: 2}}
      stall: {chairs: {min: 30}}
