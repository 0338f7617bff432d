# @package _global_
data:
  benchmark: casie
model:
  max_slots: 200  # The protocol's cap.
