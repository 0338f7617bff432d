# @package _global_
# profinder train +experiment=muc4 +sweep=muc4_grid
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model.n_frames: 12,19
      model.stickiness: 0.9,0.99
      seed: 0,1,2
