"""Pages through a JSON document in constant memory."""
