"""The one table: a codebook filled in for each incident."""
