// Conversations, for people to read. Turns are in order of time, and of arrival where their times are equal.

// By the time of the turn that came last, which the index gives at once. `$after` is that time and the name of the last on the page before.
// name: page
MATCH (s:Session {namespace: $namespace}) USING INDEX SEEK s:Session(namespace, name) WHERE s.name IS NOT NULL
CALL (s) {
  MATCH (n:Note {namespace: $namespace, session: s.name}) USING INDEX SEEK n:Note(namespace, session, position)
  WHERE n.position > 0
  RETURN n.time AS latest ORDER BY n.namespace DESC, n.session DESC, n.position DESC LIMIT 1
}
WITH s.name AS name, latest WHERE $after IS NULL OR latest < $after.time OR latest = $after.time AND name > $after.name
ORDER BY latest DESC, name LIMIT $limit
CALL (name) {
  MATCH (n:Note {namespace: $namespace, session: name}) USING INDEX SEEK n:Note(namespace, session, position)
  WHERE n.position > 0
  WITH n ORDER BY n.time, n.position
  RETURN count(n) AS turns, collect(n)[0] AS first, max(n.time) AS ended_at
}
RETURN name AS session, turns, first.source AS title, left(first.content, $opening) AS opening,
  first.time AS began_at, ended_at, latest

// name: order
MATCH (n:Note {namespace: $namespace, session: $session}) USING INDEX SEEK n:Note(namespace, session, position)
WHERE n.position > 0
WITH n ORDER BY n.time, n.position
WITH collect(n) AS turns
LET around = [at IN range(0, size(turns) - 1) WHERE $around IS NOT NULL AND turns[at].id = $around][0]
LET offset = CASE WHEN around IS NULL THEN $offset ELSE around - around % $limit END
RETURN size(turns) AS total, offset, [n IN turns[offset..offset + $limit] | n.id] AS ids

// name: time_before
MATCH (n:Note {namespace: $namespace, session: $session}) USING INDEX SEEK n:Note(namespace, session, position)
WHERE n.position > 0
RETURN n.time AS time ORDER BY n.namespace DESC, n.session DESC, n.position DESC SKIP $turns LIMIT 1
