"""What a user tells the learner: named frames, seed words and labelled examples."""
