"""What comes from outside, checked once: arguments, settings and paths."""
