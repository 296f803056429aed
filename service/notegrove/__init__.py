"""Long-term memory for LLM agents, on Neo4j."""
