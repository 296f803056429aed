// The store's own record, and the namespaces.

// name: read
MATCH (s:Store {name: 'notegrove'}) RETURN properties(s) AS store

// name: update
MERGE (s:Store {name: 'notegrove'}) SET s += $fields

// Sets properties only if they still are as the caller saw them.
// name: swap
MATCH (s:Store {name: 'notegrove'})
SET s._lock = true REMOVE s._lock
WITH s WHERE all(key IN keys($before) WHERE coalesce(s[key] = $before[key], s[key] IS NULL AND $before[key] IS NULL))
SET s += $after
RETURN true AS swapped

// Only ours. Another program's index may take days, or have failed.
// name: await_indexes
UNWIND $names AS name CALL db.awaitIndex(name, 86400)

// A query that names what the store has never held is planned again when that appears, which takes up to seconds.
// name: create_names
CALL () { UNWIND $labels AS name CALL db.createLabel(name) }
CALL () { UNWIND $types AS name CALL db.createRelationshipType(name) }
CALL () { UNWIND $keys AS name CALL db.createProperty(name) }

// name: ping
RETURN 1 AS alive

// Every write to a namespace starts here, and setting `written_at` is what takes the lock.
// The node has no relationships, so nothing else waits for it.
// name: lock_namespace
MERGE (n:Namespace {name: $namespace}) ON CREATE SET n.sequence = 0, n.created_at = $now
SET n.written_at = $now
WITH n
OPTIONAL MATCH (s:Store {name: 'notegrove'})
RETURN n.sequence AS sequence, s.format AS format,
  [s.embedding_id, s.next_embedding_id, s.previous_embedding_id] AS embedders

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
  }[0] AS usage,
  coalesce(COLLECT { MATCH (n:Namespace {name: $namespace}) RETURN n.facts_left_out }[0], 0) AS facts_left_out

// name: namespaces
MATCH (n:Namespace)
WHERE n.name > $after AND n.name STARTS WITH $start
  AND (n.name IN $names OR any(prefix IN $prefixes WHERE n.name STARTS WITH prefix))
WITH n ORDER BY n.name LIMIT $limit
RETURN n.name AS name, n.created_at AS created_at,
  CASE WHEN $counted THEN COUNT { MATCH (note:Note {namespace: n.name}) WHERE note.id IS NOT NULL } ELSE 0 END AS notes

// name: indexes
SHOW INDEXES YIELD name, state

// Each of these counts is kept by Neo4j, so nothing is scanned.
// name: totals
CALL () { MATCH (n) RETURN count(n) AS nodes }
CALL () { MATCH ()-[r]->() RETURN count(r) AS relationships }
CALL () { MATCH (n:Namespace) RETURN count(n) AS namespaces }
CALL () { MATCH (n:Note) RETURN count(n) AS notes }
CALL () { MATCH (j:Job) RETURN count(j) AS jobs }
RETURN nodes, relationships, namespaces, notes, jobs

// name: last_node
MATCH (n) RETURN coalesce(max(id(n)), -1) AS last

// Reading is all that matters here. Nodes are taken as they lie in the files, whatever their namespace.
// name: touch_nodes
MATCH (n) WHERE id(n) IN range($first, $last)
RETURN count(n) AS nodes, sum(size([properties(n)] + [(n)-[r]->() | properties(r)]) - 1) AS relationships
