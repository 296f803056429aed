"""The read path: search, context and graph queries."""
