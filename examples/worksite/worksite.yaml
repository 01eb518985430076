# formic run examples/worksite/worksite.yaml --trace
scenario: a foreman rests a worker, and borrows another from the next site
dt: 1/4

host:
  walk_to: {result: success, after: 2s}
  lay_brick:

agents:
  - {name: north, behavior: foreman.yaml, set: {wall: [0, 50], hut: [10, 50], neighbour: south}}
  - {name: north_crew, behavior: worker.yaml, count: 3, squad: north}
  - {name: south, behavior: foreman.yaml, set: {wall: [0, 0], hut: [10, 0], neighbour: north}}
  - {name: south_crew, behavior: worker.yaml, count: 4, squad: south, set: {heatstroke: 0.3}}

steps:
  - wait: 6s
  - expect: {worker: {in: working, called: {lay_brick: 7}}}

  - set: {north_crew.1.heatstroke: 0.9, south_crew.2.heatstroke: 0.1}
  - wait: 2s
  - expect: {north_crew.1: {in: resting}, north_crew: {count_in: {working: 2}}}

  # South has one to spare, and sends the freshest.
  - wait: 3s
  - expect: {south_crew.2: {leader: north, slot: 3, in: working, called: {walk_to: 2}}}

  # It has no more to spare.
  - set: {north_crew.0.heatstroke: 0.8}
  - wait: 10s
  - expect: {south_crew.0.leader: south, south_crew.1.leader: south, south_crew.3.leader: south}

  - set: {north_crew.heatstroke: 0}
  - tick: 1
  - expect: {worker: {in: working}}
