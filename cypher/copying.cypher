// Copies a whole database into an empty one, whatever it holds. Only the built-in Neo4j runs these.

// name: nodes
MATCH (n) RETURN id(n) AS id, labels(n) AS labels, properties(n) AS properties

// name: relationships
MATCH (a)-[r]->(b) RETURN id(a) AS start, id(b) AS end, type(r) AS type, properties(r) AS properties

// Set as a list, a vector would take twice the room.
// name: create_nodes
UNWIND $rows AS row
CREATE (n:$(row.labels)) SET n = row.properties
WITH n, row
CALL (n, row) {
  UNWIND keys(row.vectors) AS name CALL db.create.setNodeVectorProperty(n, name, row.vectors[name])
}
RETURN collect([row.id, id(n)]) AS ids

// name: create_relationships
UNWIND $rows AS row
MATCH (a) WHERE id(a) = row.start
MATCH (b) WHERE id(b) = row.end
CREATE (a)-[r:$(row.type)]->(b) SET r = row.properties

// name: constraints
SHOW CONSTRAINTS YIELD createStatement AS statement

// name: indexes
SHOW INDEXES YIELD type, owningConstraint, createStatement AS statement
WHERE type <> 'LOOKUP' AND owningConstraint IS NULL
