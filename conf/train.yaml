defaults:
  - data: files
  - clauses: default
  - emissions: default
  - encoder: none
  - learning: default
  - evaluation: default
  - baseline: none
  - wandb: default
  - _self_
  - override hydra/job_logging: plain

seed: 0
device: auto  # auto, cpu, cuda or cuda:N
n_jobs: -1  # processes that parse; -1 is one for each core
guidance: null  # a YAML file of named frames, seed words and examples
resume: null  # the folder of an interrupted run
# Not a config group, which would clash with `extract model=FOLDER`.
model:
  n_frames: null  # a number; null goes by the corpus's size, and auto by held-out likelihood
  stickiness: 0.99
  background: true
  structure_smoothing: 0.5
  max_slots: 200  # bounds splitting, and any number of frames that is chosen for you
  backend: auto  # auto, fused, autograd, triton or torch_struct
verb_classes:
  path: null  # the classes.json that `profinder semframe` wrote, as a prior on event heads
  strength: 2.0
names:
  framenet: null  # the tagger that `profinder framenet` wrote; it names events and slots
  semframe: null  # the classes.json that `profinder semframe` wrote; it names events
  min_share: 0.2  # of the vote; below it, the label made of words stays
output:
  background: false  # keep background clauses in the extractions

hydra:
  job:
    name: train
    config:
      override_dirname:
        exclude_keys: [resume, wandb.mode, wandb.project, wandb.entity, wandb.group]
  run:
    dir: outputs/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}
  help:
    template: |
      Find the frames in a corpus, and write a model, tables and a report.

      Examples:
        profinder train data.path=accidents.xlsx hydra.run.dir=run
        profinder train data.path=news.csv data.text_column=Body model.n_frames=8
        profinder train resume=run
        profinder train -m +experiment=muc4 seed=0,1,2

      Groups, chosen as encoder=minilm or +experiment=muc4:

      $APP_CONFIG_GROUPS
      Settings, changed as KEY=VALUE:

      $CONFIG
