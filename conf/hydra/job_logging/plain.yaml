# Bare messages on stderr, and dated ones in the run's log file.
version: 1
disable_existing_loggers: false
formatters:
  bare: {format: "%(message)s"}
  dated: {format: "%(asctime)s %(levelname)s %(message)s"}
handlers:
  console: {class: logging.StreamHandler, formatter: bare, stream: ext://sys.stderr}
  file: {class: logging.FileHandler, formatter: dated, encoding: utf-8, delay: true, filename: "${hydra.runtime.output_dir}/${hydra.job.name}.log"}
root: {level: WARNING, handlers: [console, file]}
loggers:
  profinder: {level: INFO}
