behavior: ant
tuned: ant.tuned.yaml
params: {speed: {default: 1, min: 0, max: 5}}
fuzzy:
  pace:
    inputs: {gap: {range: [0, 10], terms: {near: ramp 10 0}}}
    outputs: {effort: {range: [0, 1], terms: {walk: 0.2}}}
    rules: [if gap is near then effort is walk]
networks:
  steer: {inputs: 1, layers: [dense: 1]}
