"""Files as cells. A format is told how to read, and guesses nothing."""
