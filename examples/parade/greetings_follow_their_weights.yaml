scenario: greetings follow their weights
seed: 1
dt: 4s                   # one long tick, in which everybody chooses

agents:
  - {name: crowd, behavior: spectator.yaml, count: 10000}

steps:
  - tick: 1
  - expect:
      crowd:
        count_in:
          waving: {min: 3800, max: 4200}
          shaking_hands: {min: 1800, max: 2200}
          saluting: {min: 3800, max: 4200}
