"""The explorer: a page for people, which calls the HTTP API like any other client."""
