// The vector indexes, and moving a namespace's vectors from one slot to the other.
// SLOT stands for a or b. It is the only thing ever substituted into a query.

// name: create_note_index
CREATE VECTOR INDEX note_vector_SLOT IF NOT EXISTS FOR (n:Note|Passage) ON n.embedding_SLOT
WITH [n.namespace, n.time, n.until, n.layer, n.type, n.speaker, n.session]
OPTIONS {indexConfig: {
  `vector.dimensions`: $dimensions, `vector.similarity_function`: 'cosine', `vector.quantization.type`: 'none'
}}

// name: create_entity_index
CREATE VECTOR INDEX entity_vector_SLOT IF NOT EXISTS FOR (e:Entity) ON e.embedding_SLOT WITH [e.namespace]
OPTIONS {indexConfig: {
  `vector.dimensions`: $dimensions, `vector.similarity_function`: 'cosine', `vector.quantization.type`: 'none'
}}

// name: drop_note_index
DROP INDEX note_vector_SLOT IF EXISTS

// name: drop_entity_index
DROP INDEX entity_vector_SLOT IF EXISTS

// name: note_ids
MATCH (n:Note {namespace: $namespace}) WHERE n.id > $after
RETURN n.id AS id ORDER BY n.namespace, n.id LIMIT $limit

// name: entity_keys
MATCH (e:Entity {namespace: $namespace}) WHERE e.key > $after
RETURN e.key AS id ORDER BY e.namespace, e.key LIMIT $limit

// A unit is known by its note and its start. That of the note itself is 0, and that of its attributes -1.
// name: missing_in_notes
UNWIND $ids AS id
MATCH (n:Note {namespace: $namespace, id: id})
UNWIND [n] + [(n)-[:HAS_PASSAGE]->(p) | p] AS unit
WITH id, unit WHERE unit.embedding_SLOT IS NULL
RETURN id, collect([CASE WHEN unit:Note THEN 0 ELSE coalesce(unit.start, -1) END, unit.end]) AS units

// name: set_in_notes
UNWIND $rows AS row
MATCH (n:Note {namespace: $namespace, id: row.id})
UNWIND [n] + [(n)-[:HAS_PASSAGE]->(p) | p] AS unit
WITH unit, row.vectors[toString(CASE WHEN unit:Note THEN 0 ELSE coalesce(unit.start, -1) END)] AS vector
WHERE vector IS NOT NULL
CALL db.create.setNodeVectorProperty(unit, 'embedding_SLOT', vector)

// name: missing_in_entities
UNWIND $ids AS key
MATCH (e:Entity {namespace: $namespace, key: key}) WHERE e.embedding_SLOT IS NULL
RETURN e.name AS name

// name: set_in_entities
UNWIND $rows AS row
MATCH (e:Entity {namespace: $namespace, key: row.key})
CALL db.create.setNodeVectorProperty(e, 'embedding_SLOT', row.vector)

// name: clear_notes
UNWIND $ids AS id
MATCH (n:Note {namespace: $namespace, id: id})
UNWIND [n] + [(n)-[:HAS_PASSAGE]->(p) | p] AS unit
REMOVE unit.embedding_SLOT

// name: clear_entities
UNWIND $ids AS key
MATCH (e:Entity {namespace: $namespace, key: key})
REMOVE e.embedding_SLOT
