"""SemFrame: verb classes from WordNet and a dictionary (Green, Dorr and Resnik 2004)."""
