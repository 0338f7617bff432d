"""Scripts that regenerate the tables in the docs. Run each as `python -m experiments.NAME`."""
