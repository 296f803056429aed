// Events from sessions, and rules from events. Each has a cursor, so that only what is new is read.

// `active_at` is there only while a session has turns that wait for extraction.
// name: idle_sessions
MATCH (s:Session) WHERE s.active_at <= $before
RETURN DISTINCT s.namespace AS namespace LIMIT $limit

// name: close_sessions
MATCH (s:Session {namespace: $namespace}) USING INDEX SEEK s:Session(namespace, name)
WHERE s.name IS NOT NULL AND ($name IS NULL OR s.name = $name) AND s.active_at <= $before
REMOVE s.active_at
RETURN s.id AS id

// name: sessions
MATCH (s:Session {namespace: $namespace})
WHERE s.name IS NOT NULL AND s.cursor < s.position AND ($id IS NULL OR s.id = $id)
RETURN s{.id, .name, .cursor, .position} AS session LIMIT $limit

// name: turns
MATCH (n:Note {namespace: $namespace, session: $session}) WHERE $after < n.position <= $last
RETURN n{.*, embedding_a: null, embedding_b: null, signatures: null, terms: null, card: null} AS note
ORDER BY n.position

// name: advance_session
MATCH (s:Session {namespace: $namespace, name: $session}) WHERE s.cursor = $from
SET s.cursor = $to
RETURN s.id AS id

// name: new_events
MATCH (space:Namespace {name: $namespace})
LET cursor = coalesce(space.reflected, 0)
RETURN cursor, COLLECT {
  MATCH (n:Note {namespace: $namespace, layer: 'event'}) WHERE n.sequence > cursor
  RETURN n.id ORDER BY n.namespace, n.layer, n.sequence LIMIT $limit
} AS ids

// name: advance_reflection
MATCH (n:Namespace {name: $namespace}) WHERE coalesce(n.reflected, 0) = $from
SET n.reflected = $to
RETURN n.name AS name

// name: newest
MATCH (n:Note {namespace: $namespace, layer: $layer}) USING INDEX SEEK n:Note(namespace, layer, sequence)
WHERE n.sequence > 0 AND n.superseded_by IS NULL
WITH n ORDER BY n.namespace DESC, n.layer DESC, n.sequence DESC LIMIT $limit
RETURN n{.*, embedding_a: null, embedding_b: null, signatures: null, terms: null, card: null} AS note

// name: uses
UNWIND $ids AS id
MATCH (n:Note {namespace: $namespace, id: id})
UNWIND [(n)<-[:DERIVED_FROM]-(made) | made.type] + coalesce(n.dismissed, []) AS type
RETURN DISTINCT id, type

// A note that a user wrote cites nothing, so erasing a source never takes it along.
// name: cite
UNWIND $pairs AS pair
MATCH (made:Note {namespace: $namespace, id: pair[0]}) WHERE made.made_by IS NOT NULL
MATCH (source:Note {namespace: $namespace, id: pair[1]})
MERGE (made)-[:DERIVED_FROM]->(source)

// A derived note that goes because a source does is made again from the others, so the cursors go back.
// One that a user erases for its own sake must not return, so its sources remember its type, or its layer.
// name: before_erasing
UNWIND $ids AS id
MATCH (made:Note {namespace: $namespace, id: id})-[:DERIVED_FROM]->(source)
WITH made, collect(source) AS sources
WITH made, sources, any(source IN sources WHERE source.id IN $gone) AS again
UNWIND sources AS source
CALL (source, made, again) {
  WITH source, coalesce(nullIf(made.type, ''), made.layer) AS type
  WHERE NOT again AND NOT type IN coalesce(source.dismissed, [])
  SET source.dismissed = coalesce(source.dismissed, []) + type
}
WITH source WHERE again
CALL (source) {
  MATCH (s:Session {namespace: $namespace, name: source.session}) WHERE 0 < source.position <= s.cursor
  SET s.cursor = source.position - 1, s.active_at = $long_ago
}
CALL (source) {
  MATCH (n:Namespace {name: $namespace}) WHERE source.layer = 'event' AND source.sequence <= n.reflected
  SET n.reflected = source.sequence - 1
}
