format: 1
behavior: naive_ant
networks:
  steer: naive_ant.tuned.steer.weights
