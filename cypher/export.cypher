// Reads a namespace page by page, with no lock. Each page starts after the `cursor` of the last row before.
// Restoring into a namespace that is in use can repeat a sequence number, so those pages end between two numbers.

// The last number that an export holds, which is not that of an entry that a restore made.
// name: namespace
MATCH (n:Namespace {name: $namespace})
RETURN n{
  .name, .created_at, .reflected, .llm_calls, .prompt_tokens, .completion_tokens, .facts_left_out,
  sequence: COLLECT {
    MATCH (m:Mutation {namespace: $namespace}) WHERE m.sequence >= 0 AND m.action <> $restored
    RETURN m.sequence ORDER BY m.namespace DESC, m.sequence DESC LIMIT 1
  }[0]
} AS record

// name: entities
MATCH (e:Entity {namespace: $namespace}) WHERE e.key > $after AND (e.same_as IS NOT NULL) = $aliases
WITH e ORDER BY e.namespace, e.key LIMIT $limit
RETURN e.key AS cursor, e{.id, .name, .type, .generated, .merged_into, .same_as, .merged_by, .kept_apart} AS record

// name: note_sizes
MATCH (n:Note {namespace: $namespace, layer: $layer}) USING INDEX SEEK n:Note(namespace, layer, sequence)
WHERE n.sequence > $after
WITH n ORDER BY n.namespace, n.layer, n.sequence LIMIT $limit
WITH max(n.sequence) AS last
MATCH (n:Note {namespace: $namespace, layer: $layer}) USING INDEX SEEK n:Note(namespace, layer, sequence)
WHERE $after < n.sequence <= last
RETURN n.sequence AS cursor, n.id AS id,
  size(n.content) * (1 + COUNT { (n)-[:HAD]->() }) + coalesce(size(n.metadata), 0) AS size
ORDER BY cursor, id

// name: notes
UNWIND $ids AS id
MATCH (n:Note {namespace: $namespace, id: id})
RETURN n{.*, embedding_a: null, embedding_b: null, signatures: null, terms: null, card: null} AS note,
  COLLECT {
    UNWIND $job_kinds AS kind MATCH (:Job {namespace: $namespace, id: kind + ':' + id}) RETURN kind
  } AS jobs,
  COLLECT { MATCH (n)-[m:MENTIONS]->(e) RETURN m{.name, .type, .generated} AS mention ORDER BY e.key } AS mentions,
  COLLECT {
    MATCH (n)-[:STATES]->(c), (s)<-[:SUBJECT]-(c)-[:OBJECT]->(o)
    RETURN c{.*, namespace: null, source: s.name, target: o.name} ORDER BY c.sequence, c.id
  } AS claims,
  COLLECT {
    MATCH (n)-[r:!NEXT]-(other:Note)
    WITH r{
      .*, type: toLower(type(r)), id: other.id,
      direction: CASE startNode(r) WHEN n THEN 'outgoing' ELSE 'incoming' END
    } AS link
    RETURN link ORDER BY link.type, link.direction, link.id
  } AS links,
  COLLECT { MATCH (n)-[:HAD]->(r) RETURN properties(r) ORDER BY r.version } AS revisions

// name: facts
MATCH (e:Entity {namespace: $namespace}) WHERE e.key > $after
WITH e ORDER BY e.namespace, e.key LIMIT $limit
RETURN e.key AS cursor, COLLECT {
  MATCH (e)-[r:!SAME_AS]->(other:Entity)
  RETURN r{.valid_from, .valid_to, .note_ids, source: e.name, type: toLower(type(r)), target: other.name} AS fact
  ORDER BY type(r), other.key, r.valid_from
} AS records

// A session whose events are being made goes out as one that waits for that.
// name: sessions
MATCH (s:Session {namespace: $namespace}) USING INDEX SEEK s:Session(namespace, name) WHERE s.name > $after
WITH s ORDER BY s.namespace, s.name LIMIT $limit
OPTIONAL MATCH (j:Job {namespace: $namespace, id: 'extract:' + s.id})
RETURN s.name AS cursor, s{.name, .position, .cursor, active_at: coalesce(s.active_at, j.run_at)} AS record
ORDER BY cursor

// name: sources
MATCH (s:Source {namespace: $namespace}) WHERE s.name > $after
WITH s ORDER BY s.namespace, s.name LIMIT $limit
RETURN s.name AS cursor, s{.name, .cursor, .read_at} AS record

// name: audit
MATCH (m:Mutation {namespace: $namespace}) WHERE m.sequence > $after
WITH m ORDER BY m.namespace, m.sequence LIMIT $limit
WITH max(m.sequence) AS last
MATCH (m:Mutation {namespace: $namespace}) WHERE $after < m.sequence <= last
RETURN m.sequence AS cursor, m{.sequence, .at, .actor, .action, .ids} AS record ORDER BY cursor, m.at
