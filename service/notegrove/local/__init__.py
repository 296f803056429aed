"""A private Neo4j server, fetched as jars and run as a child process."""
