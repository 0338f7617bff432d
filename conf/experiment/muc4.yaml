# @package _global_
data:
  benchmark: muc4
model:
  max_slots: 200  # A role gets only a few slots, so finer ones score worse.
