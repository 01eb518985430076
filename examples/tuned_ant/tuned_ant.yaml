# The poor ant, with the numbers that `formic tune training.yaml` has found for it.
behavior: tuned_ant
use: poor_ant
tuned: poor_ant.tuned.yaml
