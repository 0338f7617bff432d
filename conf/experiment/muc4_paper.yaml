# @package _global_
# The paper read literally.
defaults:
  - override /emissions: paper
  - override /encoder: none
  - override /learning: paper
  - _self_

data:
  benchmark: muc4
clauses:
  reach: narrow
  pronouns: true
  pool_names: false
cleaning:
  duplicates: false
  repeated_sentences: false
  other_languages: false
model:
  n_frames: 9
  max_slots: 200
  stickiness: 0.9
evaluation:
  filter: paper
  split_by_type: true  # The slots of the paper's Figure 2 each have one type.
  min_specificity: 0.0
