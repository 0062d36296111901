"""Ranks files and symbols, for a task in plain words or for an overview."""
