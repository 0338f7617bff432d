"""All that is particular to English: rules over a dependency parse."""
