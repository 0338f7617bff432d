# The settings and their defaults are in profinder/settings/.
defaults:
  - framenet_settings
  - _self_
  - override hydra/job_logging: plain

hydra:
  help:
    template: |
      Train a tagger of FrameNet's frames and roles, which can name ProFinder's events and slots.

      Examples:
        profinder framenet hydra.run.dir=framenet
        profinder train data.path=news.csv names.framenet=framenet/tagger
        profinder framenet +experiment=framenet

      ${hydra.help.footer}
