defaults:
  - data: files
  - _self_
  - override hydra/job_logging: plain

model: null  # a run's model folder
device: auto
n_jobs: -1
output:
  background: false

hydra:
  job:
    name: extract
  run:
    dir: outputs/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}
  help:
    template: |
      Apply a saved model to new text, and write tables and a report.

      Examples:
        profinder extract model=run/model data.path=new_reports/
        profinder extract model=run/model data.path=june.csv data.text_column=Body hydra.run.dir=june

      Settings, changed as KEY=VALUE:

      $CONFIG
