# @package _global_
# profinder train +experiment=muc4 +sweep=muc4_grid
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model.n_frames: 12,16
      model.stickiness: 0.8,0.9,0.97
      seed: 0,1,2
