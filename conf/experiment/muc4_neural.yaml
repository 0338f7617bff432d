# @package _global_
defaults:
  - muc4
  - override /encoder: minilm
  - _self_

emissions:
  entity_type: 1.0
  other_caseframes: 1.0
  argument_vector: 0.0
model:
  stickiness: 0.995
learning:
  cycles: 0
