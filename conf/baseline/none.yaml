name: null
min_count: 10
cluster_size: 200
slot_similarity: 0.15
