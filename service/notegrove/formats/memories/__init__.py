"""Readers of what other memories have saved."""
