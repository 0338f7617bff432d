"""Train the FrameNet role tagger: `python -m profinder.framenet --help`."""

from profinder.cli.launch import launch


def main() -> None:
    launch("framenet")


if __name__ == "__main__":
    main()
