"""Any text file, whatever its language: its words, an index of them, and the search for a pattern."""
