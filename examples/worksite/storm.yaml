scenario: a storm sends everyone to the hut, latecomers too
dt: 1/4

host:
  walk_to: {result: success, after: 2s}
  lay_brick:

agents:
  - {name: boss, behavior: foreman.yaml}
  - {name: crew, behavior: worker.yaml, count: 3, squad: boss}
  - {name: latecomer, behavior: worker.yaml}

steps:
  # They are still on their way to the wall.
  - wait: 1s
  - set: {storm: true}
  - tick: 2
  - expect: {boss: {in: closed}, crew: {in: sheltering, halted: {walk_to: 3}}}

  - join: {latecomer: boss}
  - tick: 2
  - expect: {latecomer: {in: sheltering, slot: 3}}
  - wait: 10s
  - expect: {worker: {in: waiting, called: {lay_brick: 0}}}

  # The storm has blocked the path, and they give up after three tries.
  - host: {walk_to: {result: failure, after: 1s}}
  - set: {storm: false}
  - tick: 2
  - expect: {worker: {in: working}}
  - wait: 5s
  - expect: {latecomer: {in: waiting, called: {walk_to: 4}}}
