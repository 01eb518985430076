format: 1
tuned_for: naive_ant
networks:
  steer: naive_ant.tuned.steer.weights
