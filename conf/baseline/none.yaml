name: null
min_count: 5
cluster_size: 40
slot_similarity: 0.3
