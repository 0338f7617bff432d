# The settings and their defaults are in profinder/settings/.
defaults:
  - extract_settings
  - _self_
  - override hydra/job_logging: plain

hydra:
  help:
    template: |
      Apply a saved model to new text, and write tables and a report.

      Examples:
        profinder extract model=run/model data.path=new_reports/
        profinder extract model=run/model data.path=june.csv data.text_column=Body hydra.run.dir=june

      ${hydra.help.footer}
