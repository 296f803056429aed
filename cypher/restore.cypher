// Writes the records of an export. What the namespace holds already stays, so each is safe to run twice.

// name: namespace
MATCH (n:Namespace {name: $namespace}) SET n += $fields

// name: turn_places
UNWIND $rows AS row
OPTIONAL MATCH (s:Session {namespace: $namespace, name: row.name})
RETURN row.name AS name, coalesce(s.position, 0) AS last, COLLECT {
  MATCH (n:Note {namespace: $namespace, session: row.name}) USING INDEX SEEK n:Note(namespace, session, position)
  WHERE n.position IN row.positions RETURN n.position
} AS taken

// name: extend_sessions
UNWIND $rows AS row
MERGE (s:Session {namespace: $namespace, name: row.name}) ON CREATE SET s.id = row.id, s.cursor = 0
SET s.position = row.last

// A turn may come back into a gap that was closed when it was erased.
// name: chain
UNWIND $ids AS id
MATCH (n:Note {namespace: $namespace, id: id})
WITH n, n.session AS session, n.position AS position
LET earlier = COLLECT {
  MATCH (t:Note {namespace: $namespace, session: session}) USING INDEX SEEK t:Note(namespace, session, position)
  WHERE 0 < t.position < position RETURN t ORDER BY t.namespace DESC, t.session DESC, t.position DESC LIMIT 1
}, later = COLLECT {
  MATCH (t:Note {namespace: $namespace, session: session}) USING INDEX SEEK t:Note(namespace, session, position)
  WHERE t.position > position RETURN t ORDER BY t.namespace, t.session, t.position LIMIT 1
}
UNWIND [t IN earlier | [t, n]] + [t IN later | [n, t]] AS pair
WITH DISTINCT pair[0] AS one, pair[1] AS next
CALL (one) { MATCH (one)-[old:NEXT]->() DELETE old }
CREATE (one)-[:NEXT]->(next)

// name: marks
UNWIND $rows AS row
MATCH (n:Note {namespace: $namespace, id: row.id}) SET n += row

// name: claims
UNWIND $rows AS row
MATCH (n:Note {namespace: $namespace, id: row.note_id})
MATCH (subject:Entity {namespace: $namespace, key: row.source})
MATCH (object:Entity {namespace: $namespace, key: row.target})
WHERE NOT EXISTS { MATCH (:Claim {namespace: $namespace, id: row.properties.id}) }
CREATE (n)-[:STATES]->(c:Claim {namespace: $namespace}), (c)-[:SUBJECT]->(subject), (c)-[:OBJECT]->(object)
SET c += row.properties

// name: links
UNWIND $rows AS row
MATCH (one:Note {namespace: $namespace, id: row.source})
MATCH (other:Note {namespace: $namespace, id: row.target})
CREATE (one)-[r:$(row.type)]->(other) SET r = row.properties

// name: revisions
UNWIND $rows AS row
MATCH (n:Note {namespace: $namespace, id: row.id})
WHERE n.recorded_at = row.recorded_at AND row.properties.version < n.version
  AND NOT EXISTS { (n)-[:HAD]->({version: row.properties.version}) }
CREATE (n)-[:HAD]->(r:Revision {namespace: $namespace}) SET r += row.properties

// name: sessions
UNWIND $rows AS row
MATCH (s:Session {namespace: $namespace, name: row.name})
SET s.position = CASE WHEN row.position > s.position THEN row.position ELSE s.position END
WITH s, row WHERE s.active_at IS NULL AND s.cursor <= row.cursor
SET s.cursor = row.cursor, s.active_at = row.active_at

// name: sources
UNWIND $rows AS row
MERGE (s:Source {namespace: $namespace, name: row.name}) ON CREATE SET s += row

// name: audit
UNWIND $rows AS row
MERGE (m:Mutation {namespace: $namespace, sequence: row.sequence, at: row.at}) ON CREATE SET m += row
