"""The write path: from a new note to its commit, with deduplication."""
