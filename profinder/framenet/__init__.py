"""FrameNet role tagging by maximum entropy (Fleischman and Hovy 2003), on gold spans and on raw text."""
