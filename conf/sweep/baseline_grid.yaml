# @package _global_
# profinder train +experiment=muc4 baseline=clustering +sweep=baseline_grid
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      baseline.min_count: 3,10
      baseline.cluster_size: 20,60,200
      baseline.slot_similarity: 0.05,0.15,0.35
