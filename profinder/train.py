"""Find the frames in a corpus: `python -m profinder.train --help`."""

from profinder.cli.launch import launch


def main() -> None:
    launch("train")


if __name__ == "__main__":
    main()
