// Walking the entity graph one hop at a time, so that every hop has a cap.

// name: relation_types
CALL db.relationshipTypes() YIELD relationshipType RETURN toLower(relationshipType) AS type

// With no `as_of`, a fact dated in the future shows, unless it has to wait for the fact that it replaces.
// name: hop
UNWIND $keys AS key
MATCH (near:Entity {namespace: $namespace, key: key})
CALL (near) {
  UNWIND [types IN [$outgoing] WHERE types <> []] AS types
  MATCH (near)-[r:$any(types)]->(far:Entity) RETURN r, far
  UNION ALL
  UNWIND [types IN [$incoming] WHERE types <> []] AS types
  MATCH (near)<-[r:$any(types)]-(far:Entity) RETURN r, far
}
WITH near, r, far
WHERE (r.valid_to IS NULL OR r.valid_to > $at) AND (r.valid_from <= $at OR ($present AND NOT r.takes_over))
LIMIT $limit
RETURN collect([
  near.key, near.name, far.key, far.name, far.type, COUNT { (far)--() }, startNode(r) = near,
  toLower(type(r)), toString(r.valid_from), toString(r.valid_to), r.note_ids, r{.quote, .reader, .confidence}
]) AS steps

// Entities that share a note with this one. Unless `all` is set, pairs that a fact joins are left out.
// name: co_occurring
MATCH (e:Entity {namespace: $namespace, key: $key})
UNWIND [e] + [(other:Entity)-[:SAME_AS]->(e) | other] AS name
MATCH (name)<-[:MENTIONS]-(n:Note)
WITH e, n LIMIT $scan
WITH e, n WHERE n.time <= $at AND n.until > $at
MATCH (n)-[:MENTIONS]->(named:Entity)
WITH e, n, coalesce([(named)-[:SAME_AS]->(root) | root][0], named) AS far
WHERE far <> e
WITH e, far, collect(DISTINCT n.id) AS note_ids, min(n.time) AS since
WHERE $all OR NOT EXISTS { (far)--(e) }
ORDER BY size(note_ids) DESC, far.key LIMIT $limit
RETURN far.key AS key, far.name AS name, far.type AS type, since, note_ids
