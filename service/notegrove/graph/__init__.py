"""The only user of the Neo4j driver: a typed store for each subject."""
