# The sentry with nothing polled: it has the same states and updates, and only events move it.
behavior: sentry
events: {closer: , farther: , hurt: , timeout: }
vars: {speed: 0, stamina: 100, ammo: 6, x: 0, alerts: 0}
states:
  calm:
    on: {closer: combat}
    states:
      idle:
        update: stamina = min(stamina + 8 * dt, 100)
        enter: speed = 0
        on: {timeout: patrol}
      patrol:
        update: stamina -= 2 * dt; x += speed * dt
        enter: speed = 1
        on: {timeout: idle}
  combat:
    enter: alerts += 1
    on: {hurt: flee, farther: search}
    states:
      chase:
        update: stamina -= 6 * dt; x += speed * dt
        enter: speed = 4
        on: {closer: attack}
      attack:
        update: ammo -= 16 * dt
        enter: speed = 0
        on: {timeout: reload, farther: chase}
      reload:
        exit: ammo = 6
        on: {timeout: chase}
  search:
    update: x += speed * dt
    enter: speed = 2
    on: {closer: combat, timeout: calm}
  flee:
    update: x -= speed * dt
    enter: speed = 6
    on: {farther: calm}
