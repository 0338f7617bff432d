"""What a random sample of checked rows says of a whole sheet: its quality and its totals."""
