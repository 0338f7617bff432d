# @package _global_
data:
  benchmark: tac
