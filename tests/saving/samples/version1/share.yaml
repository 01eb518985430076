vars: {hp: {type: int, default: 100}, top: {type: int, default: 100}, percent: int}
update: hp -= 5; percent = hp / top * 100
states:
  fit: {transitions: [{when: hp < 100 and percent < 50, to: hurt}]}
  hurt:
