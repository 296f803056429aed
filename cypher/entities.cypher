// Entities and the notes that mention them. A merged entity has `same_as`, the key that stands for it.

// name: get
UNWIND $keys AS key
MATCH (e:Entity {namespace: $namespace, key: key})
OPTIONAL MATCH (e)-[:SAME_AS]->(root:Entity)
UNWIND [e, root] AS entity
WITH DISTINCT entity WHERE entity IS NOT NULL
RETURN entity{.id, .key, .name, .type, .generated, .same_as, .merged_into} AS entity

// name: save
UNWIND $rows AS row
MERGE (e:Entity {namespace: $namespace, key: row.entity.key})
WITH e, row, [label IN labels(e) WHERE label <> 'Entity'] AS old_labels
REMOVE e:$(old_labels)
SET e += row.entity, e:$(row.labels)
WITH e, row
CALL (e, row) {
  WITH e, row WHERE row.vector IS NOT NULL
  CALL db.create.setNodeVectorProperty(e, 'embedding_SLOT', row.vector)
}
CALL (e) { MATCH (e)-[old:SAME_AS]->() DELETE old }

// name: point_to_roots
UNWIND $keys AS key
MATCH (e:Entity {namespace: $namespace, key: key})
MATCH (root:Entity {namespace: $namespace, key: e.same_as})
CREATE (e)-[:SAME_AS]->(root)

// The edge keeps this note's own spelling and type, which outlive the note that first named the entity.
// name: mention
UNWIND $rows AS row
MATCH (n:Note {namespace: $namespace, id: row.note_id})
MATCH (e:Entity {namespace: $namespace, key: row.key})
MERGE (n)-[m:MENTIONS]->(e) ON CREATE SET m.generated = true
WITH m, row WHERE m.generated OR NOT row.generated
SET m.type = CASE WHEN m.generated THEN row.type ELSE coalesce(m.type, row.type) END,
  m.name = row.name, m.generated = row.generated

// name: nearest
UNWIND $vectors AS vector
MATCH (e:Entity)
SEARCH e IN (VECTOR INDEX entity_vector_SLOT FOR vector WHERE e.namespace = $namespace LIMIT $limit) SCORE AS score
RETURN e.name AS name, e.key AS key, 2 * score - 1 AS cosine
