scenario: the dignitary answers in kind

agents:
  - {name: mayor, behavior: dignitary.yaml}

steps:
  - send: {to: mayor, event: salute}
  - tick: 1
  - expect: {mayor: {in: saluting}}
  - send: {to: mayor, event: handshake}
  - tick: 1
  - expect: {mayor: {in: shaking_hands}}
  - send: {to: mayor, event: wave}
  - tick: 1
  - expect: {mayor: {in: waving}}
  - wait: 0.5s
  - expect: {mayor: {in: walking}}
