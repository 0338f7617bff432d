"""Train the FrameNet role tagger: `python -m profinder.framenet --help`."""

from profinder.app.launch import Job, launch


def _task(job: Job) -> float | None:
    from profinder.app.framenet_job import framenet  # After Hydra's own checks: it takes seconds.

    return framenet(job)


def main() -> None:
    launch("framenet", _task)


if __name__ == "__main__":
    main()
