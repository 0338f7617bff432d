# @package _global_
data:
  benchmark: casie
model:
  max_slots: 200  # As on MUC-4.
