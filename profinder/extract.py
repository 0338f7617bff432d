"""Apply a saved model to new text: `python -m profinder.extract --help`."""

from profinder.cli.launch import Job, launch


def _task(job: Job) -> None:
    from profinder.cli.extract_job import (
        extract,
    )  # After Hydra's own checks, and not for --help: it takes seconds.

    extract(job)


def main() -> None:
    launch("extract", _task)


if __name__ == "__main__":
    main()
