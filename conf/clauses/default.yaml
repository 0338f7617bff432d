pipeline: en_core_web_md
min_count: 2  # rarer words are unknown
pronouns: false
times: true
pool_names: true  # people's names share one symbol
caseframes: true  # false emits the bare relation
linked_mentions: false  # appositions, partitives and modifying organisations
