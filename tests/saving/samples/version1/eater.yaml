vars: {noise: 0}
events: {sound: {level: float}}
states:
  awake:
    on: {sound: {do: noise += event.level, to: alert}}
    states:
      eating: {interruptible: false, transitions: [{after: 2s, to: alert}]}
      alert:
