// Entities and the notes that mention them. A merged entity has `same_as`, the key that stands for it.

// name: get
UNWIND $keys AS key
MATCH (e:Entity {namespace: $namespace, key: key})
OPTIONAL MATCH (e)-[:SAME_AS]->(root:Entity)
UNWIND [e, root] AS entity
WITH DISTINCT entity WHERE entity IS NOT NULL
RETURN entity{.id, .key, .name, .type, .generated, .same_as, .merged_into, .merged_by, .kept_apart} AS entity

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
SET m.type = CASE
    WHEN row.generated THEN coalesce(row.type, m.type) WHEN m.generated THEN row.type ELSE coalesce(m.type, row.type)
  END,
  m.name = row.name, m.generated = row.generated

// name: nearest
UNWIND $vectors AS vector
MATCH (e:Entity)
SEARCH e IN (VECTOR INDEX entity_vector_SLOT FOR vector WHERE e.namespace = $namespace LIMIT $limit) SCORE AS score
RETURN e.name AS name, e.key AS key, 2 * score - 1 AS cosine

// name: page
MATCH (e:Entity {namespace: $namespace})
WHERE $first <= e.key <= $last AND e.same_as IS NULL AND ($type IS NULL OR e.type = $type)
WITH e ORDER BY e.namespace, e.key LIMIT $limit
RETURN e{
  .id, .key, .name, .type, aliases: [(other)-[:SAME_AS]->(e) | other.name],
  mentions: COUNT { (e)<-[:MENTIONS]-() } + COUNT { (e)<-[:SAME_AS]-()<-[:MENTIONS]-() }
} AS entity

// name: with_aliases
UNWIND $roots AS key
MATCH (root:Entity {namespace: $namespace, key: key})
UNWIND [root] + [(other:Entity)-[:SAME_AS]->(root) | other] AS entity
RETURN entity{.id, .key, .name, .type, .generated, .same_as, .merged_into, .merged_by, .kept_apart} AS entity

// name: near_pairs
UNWIND $keys AS key
MATCH (e:Entity {namespace: $namespace, key: key}) WHERE e.embedding_SLOT IS NOT NULL
MATCH (other:Entity)
SEARCH other IN (
  VECTOR INDEX entity_vector_SLOT FOR e.embedding_SLOT WHERE other.namespace = $namespace LIMIT $limit
) SCORE AS score
WITH e, other, score WHERE other <> e AND other.same_as IS NULL
RETURN e{.name, .type} AS one, other{.name, .type} AS other, 2 * score - 1 AS cosine

// How the notes that still mention an entity spell and type it, users' words first and then by arrival.
// name: spellings
UNWIND $keys AS key
MATCH (e:Entity {namespace: $namespace, key: key})
RETURN key, COLLECT {
  MATCH (e)<-[m:MENTIONS]-(n)
  WITH m.name AS name, m.type AS type, m.generated AS generated, min(n.sequence) AS first
  RETURN {name: name, type: type, generated: generated} ORDER BY generated, first
} AS spellings

// name: delete
UNWIND $keys AS key
MATCH (e:Entity {namespace: $namespace, key: key})
CALL (e) { MATCH (e)<-[:SUBJECT|OBJECT]-(c) WITH DISTINCT c DETACH DELETE c }
DETACH DELETE e

// A mention stays, as a generated one, while a fact or a merge that was read from the note rests on it.
// name: unmention
UNWIND $ids AS id
MATCH (n:Note {namespace: $namespace, id: id})-[m:MENTIONS]->(e)
WHERE m.generated IN $generated AND ($keys IS NULL OR e.key IN $keys)
WITH m, e, coalesce(e.merged_by = id OR $generated = [true] AND e.kept_apart AND n.content CONTAINS m.name, false)
  OR EXISTS { (n)-[:STATES]->({generated: true})-[:SUBJECT|OBJECT]->(e) } AS needed
CALL (m, needed) { WITH m WHERE needed SET m.generated = true }
CALL (m, needed) { WITH m WHERE NOT needed DELETE m }
RETURN DISTINCT e.key AS key
