"""Definitions, references and hierarchies."""
