"""Definitions, references and hierarchies, for any language. Start at `navigator.Navigator`."""
