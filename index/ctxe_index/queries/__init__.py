"""The questions that an index answers. A query takes a view, writes nothing, and returns plain records."""
