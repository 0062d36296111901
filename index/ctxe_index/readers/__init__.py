"""Byte slices, searches and JSON pages of files of any size. Needs no index."""
