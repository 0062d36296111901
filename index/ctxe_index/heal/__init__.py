"""Brings the stored index into line with the disk."""
