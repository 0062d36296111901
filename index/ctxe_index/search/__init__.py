"""Ranks files and symbols: for a task in plain words, or for a newcomer."""
