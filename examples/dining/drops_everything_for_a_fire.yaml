scenario: a fire does not wait

agents:
  - {name: diner, behavior: diner.yaml, set: {eggs: 0}}

steps:
  - wait: 1s
  - expect: {diner: {in: eat_carrot}}
  - send: {to: diner, event: fire}
  - tick: 1
  - expect: {diner: {in: fled, status: finished, carrots: 1}}
