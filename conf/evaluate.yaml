# The settings and their defaults are in profinder/settings/.
defaults:
  - evaluate_settings
  - _self_
  - override hydra/job_logging: plain

hydra:
  help:
    template: |
      Score ProFinder against a coded sheet or an annotated corpus, beside plain baselines.

      Examples:
        profinder evaluate data.path=coded.xlsx codebook=codebook.yaml
        profinder evaluate data.path=gold.jsonl                   (trains on its texts, with the defaults)
        profinder evaluate data.path=gold.jsonl model=run/model

      ${hydra.help.footer}
