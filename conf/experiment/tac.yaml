# @package _global_
data:
  benchmark: tac
model:
  max_slots: 200  # The protocol's cap.
