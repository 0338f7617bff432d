# Chambers and Jurafsky (2011), without external data.
name: clustering
