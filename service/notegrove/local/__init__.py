"""The built-in Neo4j server: downloads it, runs it and looks after its folder."""
