"""Reads the settings and the schema file."""
