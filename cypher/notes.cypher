// Notes, their passages, and their order within a session.

// name: create
UNWIND $rows AS row
CREATE (n:Note) SET n = row.properties
WITH n, row
CALL db.create.setNodeVectorProperty(n, 'embedding_SLOT', row.vector)
RETURN count(n) AS written

// name: add_passages
UNWIND $rows AS row
MATCH (n:Note {namespace: $namespace, id: row.note_id})
CREATE (n)-[:HAS_PASSAGE]->(p:Passage)
SET p = row.properties, p += n{.namespace, .time, .until, .layer, .type, .speaker, .session, .scope}
WITH p, row WHERE row.vector IS NOT NULL
CALL db.create.setNodeVectorProperty(p, 'embedding_SLOT', row.vector)

// name: get
UNWIND $ids AS id
MATCH (n:Note {namespace: $namespace, id: id})
RETURN n{.*, embedding_a: null, embedding_b: null, signatures: null, terms: null} AS note

// name: with_keys
UNWIND $keys AS key
MATCH (n:Note {namespace: $namespace, key: key})
RETURN key, n.id AS id

// name: links
MATCH (n:Note {namespace: $namespace, id: $id})-[r]-(other:Note)
WHERE NOT r:NEXT AND NOT r:SHAPED_BY
RETURN other.id AS id, toLower(type(r)) AS type, r.reason AS reason,
  CASE startNode(r) WHEN n THEN 'outgoing' ELSE 'incoming' END AS direction
ORDER BY direction DESC, id LIMIT $limit

// Reserves positions for new turns, and finds the turn that the first of them follows.
// name: extend_sessions
UNWIND $rows AS row
MERGE (s:Session {namespace: $namespace, name: row.name})
ON CREATE SET s.id = row.id, s.position = 0, s.cursor = 0
WITH s, row, s.position AS position
SET s.position = position + row.turns, s.active_at = $now
RETURN s.name AS name, position, COLLECT {
  MATCH (n:Note {namespace: $namespace, session: s.name}) USING INDEX n:Note(namespace, session, position)
  WHERE n.position > 0
  RETURN n.id ORDER BY n.namespace DESC, n.session DESC, n.position DESC LIMIT 1
}[0] AS last_id

// name: chain
UNWIND $pairs AS pair
MATCH (earlier:Note {namespace: $namespace, id: pair[0]})
MATCH (later:Note {namespace: $namespace, id: pair[1]})
CREATE (earlier)-[:NEXT]->(later)

// name: add_hits
UNWIND $rows AS row
MATCH (n:Note {namespace: $namespace, id: row.id})
SET n.hits = n.hits + row.hits, n.last_hit_at = $now
