"""Scorers. Only these read gold labels."""
