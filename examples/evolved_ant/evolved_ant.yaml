# The naive ant, with the weights that `formic tune evolution.yaml` has found for it.
behavior: evolved_ant
use: naive_ant
tuned: naive_ant.tuned.yaml
