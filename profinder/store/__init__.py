"""What is kept: tables and their partitions, the cache, atomic files and the run folder."""
