"""Questions about every text file, whatever its language."""
