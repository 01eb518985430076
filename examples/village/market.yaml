# Takes chairs, and pays in bread.
behavior: market
inputs: {position: vec2}
vars: {chairs: int}
events:
  delivery:
  payment: {bread: int}
on:
  delivery: {do: chairs += 1; send payment(bread = 1) to event.sender}
