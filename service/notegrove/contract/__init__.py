"""The public shapes: requests, replies, export records, limits and errors."""
