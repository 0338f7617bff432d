"""Apply a saved model to new text: `python -m profinder.extract --help`."""

from profinder.cli.launch import launch


def main() -> None:
    launch("extract")


if __name__ == "__main__":
    main()
