"""A maximum-entropy tagger of FrameNet's frames and roles in raw text, after Fleischman and Hovy (2003)."""
