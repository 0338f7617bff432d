"""Words that say nothing of what a document is about."""

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

STOP_WORDS: frozenset[str] = ENGLISH_STOP_WORDS
