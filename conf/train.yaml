# The settings and their defaults are in profinder/settings/.
defaults:
  - train_settings
  - emissions: null
  - encoder: null
  - learning: null
  - baseline: null
  - _self_
  - override hydra/job_logging: plain

hydra:
  job:
    config:
      override_dirname:
        exclude_keys: [resume, wandb.mode, wandb.project, wandb.entity, wandb.group]
  help:
    template: |
      Find the frames in a corpus, and write a model, tables and a report.

      Examples:
        profinder train data.path=accidents.xlsx hydra.run.dir=run
        profinder train data.path=news.csv data.text_column=Body model.n_frames=8
        profinder train resume=run
        profinder train -m +experiment=muc4 seed=0,1,2

      Groups, chosen as encoder=none or +experiment=muc4:

      $APP_CONFIG_GROUPS
      ${hydra.help.footer}
