"""Fill a sheet from a few typed rows: `python -m profinder.fill --help`."""

from profinder.cli.launch import launch


def main() -> None:
    launch("fill")


if __name__ == "__main__":
    main()
