scenario: a soldier who loses the captain turns, then runs, then goes back to the camp
dt: 1/16

agents:
  - {name: ruby, behavior: captain.yaml, set: {objective: [30, 0]}}
  - {name: rookie, behavior: soldier.yaml, squad: ruby}

steps:
  - despawn: ruby
  - wait: 0.5s
  - expect: {rookie: {leader: none, in: fleeing, position: [0, 0]}}
  - wait: 3s
  - expect:
      rookie:
        heading: {max: [-0.99, 0.2]}
        position: {max: [-13, 2]}
  - wait: 10s
  - expect: {rookie: {in: regrouping, position: {min: [-0.1, -0.1], max: [0.1, 0.1]}}}
