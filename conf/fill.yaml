# The settings and their defaults are in profinder/settings/.
defaults:
  - fill_settings
  - encoder: null
  - _self_
  - override hydra/job_logging: plain

hydra:
  help:
    template: |
      Fill in a sheet's columns from its texts, by their questions and by any cells that you have typed.

      Examples:
        profinder fill "columns=[Age,Town,Injured,Cause]"                 (on the sample sheet)
        profinder fill data.path=accidents.xlsx "columns=[Age,City]" hydra.run.dir=filled
        profinder fill data.path=accidents.xlsx codebook=codebook.yaml
        profinder fill data.path=june.xlsx model=filled/model             (with the columns that it learned)

      ${hydra.help.footer}
