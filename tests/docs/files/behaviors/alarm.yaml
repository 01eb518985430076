scenario: alarm
host: {can_see: true, play_sound: }
agents: [{name: a, behavior: lookout.yaml}]
steps:
  - tick: 1
  - expect: {a.called: {play_sound: {arguments: [alarm], count: 1}}}
