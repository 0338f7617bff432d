n_frames: null  # a number; null goes by the corpus's size, and auto by held-out likelihood
stickiness: 0.99
background: true
structure_smoothing: 0.5
max_slots: 200  # bounds splitting, and any number of frames that is chosen for you
backend: auto  # auto, fused, autograd, triton or torch_struct
