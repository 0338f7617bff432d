# @package _global_
data:
  benchmark: muc4
