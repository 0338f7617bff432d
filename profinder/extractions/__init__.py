"""The rows for single arguments, and the templates of frames."""
