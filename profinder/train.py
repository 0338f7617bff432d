"""Find the frames in a corpus: `python -m profinder.train --help`."""

from profinder.cli.launch import Job, launch


def _task(job: Job) -> float | None:
    from profinder.cli.train_job import (
        train,
    )  # After Hydra's own checks, and not for --help: it takes seconds.

    return train(job)


def main() -> None:
    launch("train", _task)


if __name__ == "__main__":
    main()
