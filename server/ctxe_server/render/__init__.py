"""Turns records into text that fits a budget."""
