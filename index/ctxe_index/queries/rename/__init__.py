"""Works out the edits of a rename, and refuses one that would change what any name means."""
