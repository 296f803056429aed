"""Benchmarks of the shipped defaults, through the HTTP API."""
