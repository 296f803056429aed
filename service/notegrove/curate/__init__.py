"""A user's changes to what is stored: edits, erasure, merges, conflicts and a new embedder."""
