# @package _global_
# For `profinder semframe`.
evaluate: true
