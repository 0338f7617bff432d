n_frames: null  # a number; null goes by the corpus's size, and auto by held-out likelihood
stickiness: 0.9
background: true
structure_smoothing: 0.5
max_slots: 200  # splits that would pass this are merged back
backend: auto  # auto, fused, autograd or torch_struct
