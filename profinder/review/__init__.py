"""What a user did to a filled sheet: which cells are typed, checked or still guesses."""
