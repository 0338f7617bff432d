# The settings and their defaults are in profinder/settings/.
defaults:
  - semframe_settings
  - _self_
  - override hydra/job_logging: plain

hydra:
  help:
    template: |
      Build classes of verbs that evoke one frame, from WordNet and a dictionary.

      Examples:
        profinder semframe dictionary=/usr/share/dictd/gcide.dict.dz hydra.run.dir=semframe
        profinder verb semframe/classes.json slay
        profinder train data.path=news.csv verb_classes.path=semframe/classes.json
        profinder semframe +experiment=semframe

      ${hydra.help.footer}
