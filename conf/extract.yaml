defaults:
  - data: files
  - _self_
  - override hydra/job_logging: plain

model: null  # a run's model folder
device: auto
n_jobs: -1
names:
  framenet: null  # the tagger that `profinder framenet` wrote; it names events and slots
  semframe: null  # the classes.json that `profinder semframe` wrote; it names events
  min_share: 0.2  # of the vote; below it, the label made of words stays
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
