# Incremental EM from a random start, with one event and two slots a frame.
algorithm: incremental
start: random
first_iterations: 10
grow: false
cycles: 4
split_noise: 0.2
split_iterations: 10
