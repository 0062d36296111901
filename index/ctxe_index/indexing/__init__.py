"""Keeps the stored index in line with the disk, and gives views of it."""
