"""Readers that cut a document into passages. Each gives a `Document`."""
