"""Resolved imports as a graph."""
