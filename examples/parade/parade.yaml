# formic run examples/parade/parade.yaml --agents 3 --trace
scenario: the crowd greets the dignitary
seed: 1
dt: 1/16

agents:
  - {name: mayor, behavior: dignitary.yaml}
  - {name: crowd, behavior: spectator.yaml, count: 2000, set: {dignitary: mayor}}

steps:
  # Everyone has greeted once by now, and has had an answer.
  - wait: 4.25s
  - expect: {crowd: {answered: 1}}
  - wait: 10s
  - expect: {crowd: {answered: {min: 2}}}
  - print: crowd
