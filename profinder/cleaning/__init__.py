"""What a corpus holds that should not shape its frames: copies, boilerplate and other languages."""
