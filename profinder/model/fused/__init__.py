"""The CPU back end: numba kernels behind `torch.autograd.Function`. It computes in float32."""
