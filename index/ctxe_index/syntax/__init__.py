"""Parsing, error recovery, and the kit that lowers a tree to a record."""
