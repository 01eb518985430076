scenario: scouts report, and six in ten go back to what they were doing
seed: 1

agents:
  - {name: scouts, behavior: scout.yaml, count: 5000}

steps:
  - send: {to: scouts, event: trouble}
  - wait: 5s
  - expect: {scouts: {count_in: {reporting: {min: 900, max: 1100}}}}

  # Once more, with all of them called.
  - wait: 4.5s
  - send: {to: scouts, event: trouble}
  - set: {scouts.call_chance: 1}
  - wait: 0.5s
  - expect: {scouts: {in: reporting}}
  - wait: 1s
  - expect:
      scouts:
        count_in:
          investigating: {min: 2850, max: 3150}
          resting: {min: 1850, max: 2150}
          patrolling: 0
