"""Knows files and code. Knows no protocol, and writes no text for a model."""
