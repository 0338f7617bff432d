"""Build SemFrame's verb classes: `python -m profinder.semframe --help`."""

from profinder.cli.launch import launch


def main() -> None:
    launch("semframe")


if __name__ == "__main__":
    main()
