# The sentry as a behaviour tree. peers/recursive_tree.cpp has the same tree, and gives the right totals.
behavior: sentry
inputs: {dist: 100, hp: 100}
vars: {speed: 0, stamina: 100, ammo: 6, x: 0, alerts: 0}
trees:
  flee:
    sequence:
      - check: hp < 25 and dist < 20
      - retry:
          - do: speed = 6; x -= speed * dt
          - check: hp > 60 and dist > 15
  combat:
    sequence:
      - check: dist < 20
      - do: alerts += 1
      - reactive_sequence:
          - check: dist <= 30
          - repeat: {selector: [subtree: reload, subtree: attack, subtree: chase]}
  reload:
    sequence:
      - check: ammo <= 0
      - wait: 0.25s
      - do: ammo = 6
  attack:
    sequence:
      - check: dist < 5
      - do: speed = 0; ammo -= 16 * dt
  chase:
    do: speed = 4; stamina -= 6 * dt; x += speed * dt
  idle:
    reactive_sequence:
      - do: speed = 0; stamina = min(stamina + 8 * dt, 100)
      - wait: 0.5s
  patrol:
    reactive_sequence:
      - do: speed = 1; stamina -= 2 * dt; x += speed * dt
      - wait: 1s
states:
  on_duty:
    tree:
      reactive_selector:
        - subtree: flee
        - subtree: combat
        - sequence: [subtree: idle, subtree: patrol]
