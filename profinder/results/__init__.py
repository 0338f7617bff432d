"""A trained model's findings in words: frames described, extractions and filled templates."""
