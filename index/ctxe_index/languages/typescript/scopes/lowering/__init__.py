"""Lowers a syntax tree to a record. Each module handles one part of the language; `program` puts them together."""
