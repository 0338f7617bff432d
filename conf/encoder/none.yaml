name: null  # a Hugging Face encoder, by name or folder
layer: 6
size: 48  # principal components kept
events: 35.0  # the concentration of each emission; 0 leaves it out
arguments: 10.0
