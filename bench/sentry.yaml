# The benchmarks' workload. Every value is a small multiple of 1/64, so the arithmetic is exact.
# variants.cpp rewrites this text: keep `states` last, and each `update` on the line after its state's name.
behavior: sentry
inputs: {dist: 100, hp: 100}
vars: {speed: 0, stamina: 100, ammo: 6, x: 0, alerts: 0}
states:
  calm:
    transitions:
      - {when: dist < 20, to: combat}
    states:
      idle:
        update: stamina = min(stamina + 8 * dt, 100)
        enter: speed = 0
        transitions:
          - {after: 0.5s, to: patrol}
      patrol:
        update: stamina -= 2 * dt; x += speed * dt
        enter: speed = 1
        transitions:
          - {after: 1s, to: idle}
  combat:
    enter: alerts += 1
    transitions:
      - {when: hp < 25, to: flee}
      - {when: dist > 30, to: search}
    states:
      chase:
        update: stamina -= 6 * dt; x += speed * dt
        enter: speed = 4
        transitions:
          - {when: dist < 5, to: attack}
      attack:
        update: ammo -= 16 * dt
        enter: speed = 0
        transitions:
          - {when: ammo <= 0, to: reload}
          - {when: dist > 8, to: chase}
      reload:
        exit: ammo = 6
        transitions:
          - {after: 0.25s, to: chase}
  search:
    update: x += speed * dt
    enter: speed = 2
    transitions:
      - {when: dist < 20, to: combat}
      - {after: 0.75s, to: calm}
  flee:
    update: x -= speed * dt
    enter: speed = 6
    transitions:
      - {when: hp > 60 and dist > 15, to: calm}
