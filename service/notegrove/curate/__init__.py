"""Changing what is stored: edits, erasure, merges and conflicts."""
