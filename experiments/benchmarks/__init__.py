"""Public data sets, scorers and baselines. Only these read gold labels."""
