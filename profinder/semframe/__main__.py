"""Build SemFrame's verb classes: `python -m profinder.semframe --help`."""

from profinder.cli.launch import Job, launch


def _task(job: Job) -> float | None:
    from profinder.cli.semframe_job import semframe  # After Hydra's own checks: it takes seconds.

    return semframe(job)


def main() -> None:
    launch("semframe", _task)


if __name__ == "__main__":
    main()
