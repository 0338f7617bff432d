# @package _global_
data:
  benchmark: casie
