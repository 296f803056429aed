"""Runs the Cypher queries and maps their rows. The only user of the Neo4j driver."""
