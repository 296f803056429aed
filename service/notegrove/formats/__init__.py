"""Reads the files that users bring into notes, with no engine."""
