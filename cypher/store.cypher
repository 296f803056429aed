// The store's own record, its vector indexes, and the namespaces.
// SLOT stands for a or b, the vector slot. It is the only thing ever substituted into a query.

// name: read
MATCH (s:Store {name: 'notegrove'}) RETURN properties(s) AS store

// name: update
MERGE (s:Store {name: 'notegrove'}) SET s += $fields

// Of two services that start together on an empty store, the first chooses the embedder.
// name: adopt_embedder
MATCH (s:Store {name: 'notegrove'})
SET s._lock = true REMOVE s._lock
WITH s WHERE s.slot IS NULL
SET s += $fields

// name: create_note_vectors
CREATE VECTOR INDEX note_vector_SLOT IF NOT EXISTS FOR (n:Note|Passage) ON n.embedding_SLOT
WITH [n.namespace, n.time, n.until, n.layer, n.type, n.speaker, n.session]
OPTIONS {indexConfig: {
  `vector.dimensions`: $dimensions, `vector.similarity_function`: 'cosine', `vector.quantization.type`: 'none'
}}

// name: create_entity_vectors
CREATE VECTOR INDEX entity_vector_SLOT IF NOT EXISTS FOR (e:Entity) ON e.embedding_SLOT WITH [e.namespace]
OPTIONS {indexConfig: {
  `vector.dimensions`: $dimensions, `vector.similarity_function`: 'cosine', `vector.quantization.type`: 'none'
}}

// name: await_indexes
CALL db.awaitIndexes(3600)

// name: ping
RETURN 1 AS alive

// Every write to a namespace starts here. The node has no relationships, so nothing else waits for it.
// name: lock_namespace
MERGE (n:Namespace {name: $namespace}) ON CREATE SET n.sequence = 0, n.created_at = $now
SET n.written_at = $now
WITH n
OPTIONAL MATCH (s:Store {name: 'notegrove'})
RETURN n.sequence AS sequence, s.slot AS slot

// name: advance_sequence
MATCH (n:Namespace {name: $namespace}) SET n.sequence = $sequence

// name: status
RETURN
  COUNT { MATCH (n:Note {namespace: $namespace}) WHERE n.id IS NOT NULL } AS notes,
  COUNT { MATCH (e:Entity {namespace: $namespace}) WHERE e.key IS NOT NULL AND e.same_as IS NULL } AS entities,
  COUNT {
    MATCH (e:Entity {namespace: $namespace})-[r]->(:Entity) WHERE e.key IS NOT NULL AND NOT r:SAME_AS
  } AS relations,
  COLLECT {
    MATCH (j:Job {namespace: $namespace}) WHERE j.id IS NOT NULL
    WITH j.state AS state, count(*) AS jobs WHERE state IS NOT NULL
    RETURN [state, jobs]
  } AS jobs,
  COLLECT {
    MATCH (n:Namespace {name: $namespace}) WHERE n.llm_calls > 0
    RETURN n{calls: n.llm_calls, .prompt_tokens, .completion_tokens}
  }[0] AS usage

// name: namespaces
MATCH (n:Namespace)
WHERE n.name > $after AND (n.name IN $names OR any(prefix IN $prefixes WHERE n.name STARTS WITH prefix))
WITH n ORDER BY n.name LIMIT $limit
RETURN n.name AS name, n.created_at AS created_at,
  COUNT { MATCH (note:Note {namespace: n.name}) WHERE note.id IS NOT NULL } AS notes

// name: indexes
SHOW INDEXES YIELD name, state

// name: drop_note_vectors
DROP INDEX note_vector_SLOT IF EXISTS

// name: drop_entity_vectors
DROP INDEX entity_vector_SLOT IF EXISTS

// name: note_count
MATCH (n:Note) RETURN count(n) AS notes
