"""Requests and replies. Field names, limits and help text live here once, for every surface."""
