# @package _global_
# Another name for muc4, whose default has the encoder.
defaults:
  - muc4
