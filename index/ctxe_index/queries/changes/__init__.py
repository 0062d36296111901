"""What a change consists of, what it affects, and which tests concern it."""
