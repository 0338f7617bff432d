defaults:
  - wandb: default
  - _self_
  - override hydra/job_logging: plain

dictionary: null  # a JSON Lines file, or GCIDE's gcide.dict or gcide.dict.dz; null looks in PROFINDER_DATA
evaluate: false  # also score the classes against FrameNet
seed: 0  # of the shuffled control; the classes themselves are not random
induction:
  definition_similarity: 0.5
  mapping_similarity: 0.0
  defining_group: 40
  min_sources: 2
  min_strength: 0.6
  overlap: 2.0
  min_verbs: 3

hydra:
  job:
    name: semframe
  run:
    dir: outputs/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}
  help:
    template: |
      Build classes of verbs that evoke one frame, from WordNet and a dictionary.

      Examples:
        profinder semframe dictionary=/usr/share/dictd/gcide.dict.dz hydra.run.dir=semframe
        profinder verb semframe/classes.json slay
        profinder train data.path=news.csv verb_classes.path=semframe/classes.json
        profinder semframe +experiment=semframe

      Settings, changed as KEY=VALUE:

      $CONFIG
