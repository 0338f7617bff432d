"""The clause rules of `clauses.reach=narrow`: verbs, plain event nouns, and their direct arguments.

Models of format 1 and the FrameNet tagger were trained on what these find, so they must not change.
"""
