"""What people look at: the terminal summary, the HTML report, and Weights & Biases."""
