# @package _global_
data:
  benchmark: muc4
model:
  max_slots: 200  # The protocol's cap.
