# Chambers and Jurafsky (2011), without external data.
defaults: [none, _self_]
name: clustering
