defaults:
  - wandb: default
  - _self_
  - override hydra/job_logging: plain

seed: 0
device: auto  # auto, cpu, cuda or cuda:N
n_jobs: -1  # processes that parse; -1 is one for each core
pipeline: en_core_web_md
paper: false  # also run the paper's experiment, on the exemplars' gold spans
maxent:
  prior_sd: 2.0
  learning_rate: 0.5
  damping: 1.0  # what AdaGrad's sums of squares start from
  max_epochs: 12
search:
  roles: 4  # each element's likeliest, which the paper's tagger searches
  sequences: 10  # the best, which are re-ranked

hydra:
  job:
    name: framenet
  run:
    dir: outputs/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}
  help:
    template: |
      Train a tagger of FrameNet's frames and roles, which can name ProFinder's events and slots.

      Examples:
        profinder framenet hydra.run.dir=framenet
        profinder train data.path=news.csv names.framenet=framenet/tagger
        profinder framenet +experiment=framenet

      Settings, changed as KEY=VALUE:

      $CONFIG
