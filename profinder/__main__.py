"""`python -m profinder` is the `profinder` command."""

from profinder.cli import main

if __name__ == "__main__":
    main()
