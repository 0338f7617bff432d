algorithm: batch  # batch, incremental or stepwise
minibatches: 8
step_decay: 0.7
start: informed  # informed or random
restarts: 1
combine: consensus  # consensus or likeliest
background_share: 0.4
first_iterations: 4
cycles: 1
split_noise: 0.5
split_iterations: 6
merge_back: 0.5
merge_iterations: 2
