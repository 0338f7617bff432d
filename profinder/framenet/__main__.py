"""Train the FrameNet role tagger: `python -m profinder.framenet --help`."""

from profinder.cli.launch import Job, launch


def _task(job: Job) -> float | None:
    from profinder.cli.framenet_job import framenet  # After Hydra's own checks: it takes seconds.

    return framenet(job)


def main() -> None:
    launch("framenet", _task)


if __name__ == "__main__":
    main()
