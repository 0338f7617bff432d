# @package _global_
# For `profinder framenet`.
paper: true
