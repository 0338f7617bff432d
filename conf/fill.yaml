# The settings and their defaults are in profinder/settings/.
defaults:
  - fill_settings
  - encoder: null
  - _self_
  - override hydra/job_logging: plain

hydra:
  help:
    template: |
      Fill in a sheet's columns from its texts, as you have typed them in a few dozen rows.

      Examples:
        profinder fill 'columns=[Age,Town,Injured,Cause]'                 (on the sample sheet)
        profinder fill data.path=accidents.xlsx 'columns=[Age,City]' hydra.run.dir=filled
        profinder fill data.path=june.xlsx model=filled/model             (needs no typed rows)

      ${hydra.help.footer}
