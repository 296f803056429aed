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
RETURN n{.*, embedding_a: null, embedding_b: null, signatures: null, terms: null, card: null} AS note

// name: taken
RETURN COLLECT { UNWIND $ids AS id MATCH (:Note {namespace: $namespace, id: id}) RETURN id } AS ids,
  COLLECT { UNWIND $keys AS key MATCH (n:Note {namespace: $namespace, key: key[0]}) RETURN [key[0], n.id] }
  + COLLECT {
    UNWIND $keys AS key
    MATCH (s:Source {namespace: $namespace, name: key[1]})
    MATCH (n:Note {namespace: $namespace, id: s.cursor})
    RETURN [key[0], n.id]
  } AS keys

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
  MATCH (n:Note {namespace: $namespace, session: s.name}) USING INDEX SEEK n:Note(namespace, session, position)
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

// name: update
UNWIND $rows AS row
MATCH (n:Note {namespace: $namespace, id: row.properties.id})
SET n += row.properties
WITH n, row
CALL (n) {
  MATCH (n)-[:HAS_PASSAGE]->(p) SET p += n{.time, .until, .layer, .type, .speaker, .session, .scope}
}
CALL (n, row) {
  WITH n, row WHERE row.vector IS NOT NULL
  REMOVE n.embedding_a, n.embedding_b
  WITH n, row
  CALL db.create.setNodeVectorProperty(n, 'embedding_SLOT', row.vector)
}
CALL (n, row) { MATCH (n)-[:HAS_PASSAGE]->(p) WHERE row.vector IS NOT NULL DETACH DELETE p }
RETURN count(n) AS written

// Newest first, by time and then by arrival. The cursor is the place of the last note of the page before.
// name: page
MATCH (n:Note {namespace: $namespace}) USING INDEX SEEK n:Note(namespace, time)
WHERE $since <= n.time <= $until AND n.until > $current_at
  AND ($after IS NULL OR n.time < $after.time OR [n.sequence, n.id] < [$after.sequence, $after.id])
  AND all(ranges IN $conditions WHERE any(token IN split(n.scope, ' ') WHERE any(r IN ranges WHERE r[0] <= token <= r[1])))
  AND ($exclude_session IS NULL OR n.session <> $exclude_session)
WITH n ORDER BY n.namespace DESC, n.time DESC, n.sequence DESC, n.id DESC LIMIT $limit
// Long notes end the page early: after the one that passes the budget, and one more to show that it goes on.
WITH collect(n) AS page
LET fitting = reduce(sum = {size: 0, notes: 0}, n IN page | CASE WHEN sum.size > $budget THEN sum ELSE {
  size: sum.size + coalesce(size(n.content), 0), notes: sum.notes + 1
} END).notes
UNWIND page[..fitting + 1] AS n
RETURN n{.*, embedding_a: null, embedding_b: null, signatures: null, terms: null, card: null} AS note

// name: matching
CALL db.index.fulltext.queryNodes('note_text', $scope) YIELD node AS n
WITH n WHERE n:Note AND n.namespace = $namespace AND $since <= n.time <= $until
RETURN n.id AS id

// name: in_session
MATCH (n:Note {namespace: $namespace, session: $session}) WHERE n.position >= 0
RETURN n.id AS id LIMIT $limit

// The candidates of the three stages: SimHash and MinHash bands through full text, then cosine.
// name: repeat_candidates
UNWIND $rows AS row
CALL (row) {
  CALL db.index.fulltext.queryNodes('note_signature', row.bands, {limit: $by_signature}) YIELD node AS n
  RETURN n
  UNION
  MATCH (n:Note|Passage)
  SEARCH n IN (
    VECTOR INDEX note_vector_SLOT FOR row.vector
    WHERE n.namespace = $namespace AND n.layer = row.layer LIMIT $by_cosine
  ) SCORE AS score
  WITH n, score WHERE score >= $least_score
  RETURN n
}
WITH row, n
WHERE n:Note AND n.namespace = $namespace AND n.superseded_by IS NULL AND size(n.content) <= row.longest
RETURN row.id AS id, collect([n.id, n.content]) AS candidates

// name: link_superseded
UNWIND $pairs AS pair
MATCH (newer:Note {namespace: $namespace, id: pair[0]})
MATCH (older:Note {namespace: $namespace, id: pair[1]})
WHERE newer <> older AND NOT EXISTS { (older)-[:SUPERSEDES]->+(newer) }
MERGE (newer)-[:SUPERSEDES]->(older)
RETURN pair

// name: unlink_superseded
UNWIND $ids AS id
MATCH (:Note {namespace: $namespace, id: id})-[r:SUPERSEDES]->(older)
DELETE r
RETURN older.id AS id

// A note is current until the earliest of the notes that supersede it.
// name: settle_superseded
UNWIND $ids AS id
MATCH (n:Note {namespace: $namespace, id: id})
LET first = COLLECT { MATCH (newer:Note)-[:SUPERSEDES]->(n) RETURN newer ORDER BY newer.time, newer.id }[0]
SET n.superseded_by = first.id, n.until = coalesce(first.time, $forever)
WITH n
CALL (n) { MATCH (n)-[:HAS_PASSAGE]->(p) SET p.until = n.until }
// A rule lasts as long as any of its events.
MATCH (rule:Note {layer: 'rule'})-[:DERIVED_FROM]->(n)
WHERE rule.made_by IS NOT NULL AND NOT EXISTS { ()-[:SUPERSEDES]->(rule) }
LET last = COLLECT { MATCH (rule)-[:DERIVED_FROM]->(event) RETURN event ORDER BY event.until DESC }[0]
SET rule.superseded_by = last.superseded_by, rule.until = last.until

// name: sizes
UNWIND $ids AS id
MATCH (n:Note {namespace: $namespace, id: id})
RETURN id, size(n.content) + coalesce(size(n.metadata), 0) AS size

// name: reindex
UNWIND $rows AS row
MATCH (n:Note {namespace: $namespace, id: row.id})
SET n += row.properties
WITH n, row
MATCH (n)-[:HAS_PASSAGE]->(p)
SET p.scope = n.scope, p += coalesce(row.parts[toString(p.start)], {})
