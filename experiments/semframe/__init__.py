"""Scores SemFrame against FrameNet, as Green, Dorr and Resnik (2004) do. The command calls `job.py`."""
