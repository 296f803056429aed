// Claims, and the typed edges that are built from them.
// A scope is a subject and the targets whose facts may have changed; null targets means all of them.

// name: add_claims
UNWIND $rows AS row
MATCH (n:Note {namespace: $namespace, id: row.note_id})
MATCH (subject:Entity {namespace: $namespace, key: row.source})
MATCH (object:Entity {namespace: $namespace, key: row.target})
CREATE (n)-[:STATES]->(c:Claim {namespace: $namespace, recorded_at: $now}),
  (c)-[:SUBJECT]->(subject), (c)-[:OBJECT]->(object)
SET c += row.properties
RETURN count(c) AS written

// name: claims_in_scopes
UNWIND $scopes AS scope
MATCH (subject:Entity {namespace: $namespace, key: scope.subject})
LET names = [subject] + [(other:Entity)-[:SAME_AS]->(subject) | other]
// The types of which all facts are rebuilt. What "I quit" ends depends on all that held.
LET whole = $rivalrous + COLLECT {
  UNWIND names AS name
  MATCH (name)<-[:SUBJECT]-(c:Claim {stance: 'ended_unnamed'})
  UNWIND coalesce($opposed[c.type], [c.type]) AS type RETURN DISTINCT type
}
RETURN scope{.subject, .targets, whole} AS scope,
  COLLECT {
    UNWIND names AS name
    MATCH (name)<-[:SUBJECT]-(c:Claim)-[:OBJECT]->(object:Entity)
    WITH c, coalesce(object.same_as, object.key) AS target
    WHERE (scope.targets IS NULL OR target IN scope.targets OR c.type IN whole)
      AND (c.generated OR coalesce(c.conflict, '') <> 'rejected')
    MATCH (n:Note)-[:STATES]->(c)
    RETURN c{
      .id, .type, .sequence, .accepted, .generated, .conflict, .rival_id, target, note_id: n.id,
      time: toString(c.time), valid_to: toString(c.valid_to), ended_at: toString(c.ended_at),
      note_until: toString(n.until), .quote, .reader, .confidence, since: toString(c.since),
      stance: coalesce(c.stance, 'holds'), rejected: coalesce(c.conflict, '') = 'rejected'
    }
  } AS claims,
  COLLECT {
    UNWIND names AS name
    UNWIND $endings AS rule
    MATCH (name)<-[:$(rule.edge)]-(c:Claim {type: rule.type})<-[:STATES]-(n:Note)
    WHERE coalesce(c.conflict, 'accepted') = 'accepted' AND NOT coalesce(c.stance, '') STARTS WITH 'ended'
      AND n.until > c.time AND (c.valid_to IS NULL OR c.valid_to > c.time)
    RETURN {type: rule.ends, time: c.time, read: c.generated AND c.conflict IS NULL}
  } AS endings

// name: clear_edges
UNWIND $scopes AS scope
MATCH (:Entity {namespace: $namespace, key: scope.subject})-[r]->(target:Entity)
WHERE NOT r:SAME_AS AND (scope.targets IS NULL OR target.key IN scope.targets OR toLower(type(r)) IN scope.whole)
DELETE r

// name: add_edges
UNWIND $rows AS row
MATCH (source:Entity {namespace: $namespace, key: row.source})
MATCH (target:Entity {namespace: $namespace, key: row.target})
CREATE (source)-[r:$(row.type)]->(target) SET r = row.properties
RETURN count(r) AS written

// name: mark
UNWIND $rows AS row
MATCH (c:Claim {namespace: $namespace, id: row.id}) SET c += row, c.updated_at = $now

// name: stated_by
UNWIND $ids AS id
MATCH (:Note {namespace: $namespace, id: id})-[:STATES]->(c), (s)<-[:SUBJECT]-(c)-[:OBJECT]->(o)
RETURN DISTINCT coalesce(s.same_as, s.key) AS source, c.type AS type, coalesce(o.same_as, o.key) AS target

// name: retract
UNWIND $ids AS id
MATCH (:Note {namespace: $namespace, id: id})-[:STATES]->(c)
DETACH DELETE c
RETURN count(c) AS claims

// name: move_in_time
MATCH (:Note {namespace: $namespace, id: $id})-[:STATES]->(c) WHERE c.time = $old SET c.time = $new

// name: drop_edges_of
UNWIND $keys AS key
MATCH (:Entity {namespace: $namespace, key: key})-[r]-(:Entity) WHERE NOT r:SAME_AS
WITH DISTINCT r DELETE r

// name: claimed_about
UNWIND $keys AS key
MATCH (:Entity {namespace: $namespace, key: key})<-[:SUBJECT|OBJECT]-(c)
MATCH (s)<-[:SUBJECT]-(c)-[:OBJECT]->(o)
RETURN DISTINCT coalesce(s.same_as, s.key) AS source, c.type AS type, coalesce(o.same_as, o.key) AS target

// name: conflicts
MATCH (c:Claim {namespace: $namespace}) WHERE c.conflict IN $states AND ($id IS NULL OR c.id = $id)
WITH c ORDER BY c.updated_at DESC, c.id LIMIT $limit
OPTIONAL MATCH (rival:Claim {namespace: $namespace, id: c.rival_id})
RETURN c{.id, .recorded_at, .updated_at, status: c.conflict} AS conflict, COLLECT {
  UNWIND [c, rival] AS side
  MATCH (n:Note)-[:STATES]->(side), (s)<-[:SUBJECT]-(side)-[:OBJECT]->(o)
  RETURN side{
    .type, .time, .quote, .reader, .confidence, source: s.name, target: o.name, note_id: n.id,
    ends: coalesce(side.stance, '') STARTS WITH 'ended'
  }
} AS sides

// name: retract_relations
UNWIND $rows AS row
MATCH (:Note {namespace: $namespace, id: $id})-[:STATES]->(c {generated: false}), (s)<-[:SUBJECT]-(c)-[:OBJECT]->(o)
WHERE [s.key, c.type, o.key] = row.fact AND coalesce(c.valid_to = row.valid_to, c.valid_to IS NULL AND row.valid_to IS NULL)
WITH DISTINCT c DETACH DELETE c

// Every interval of every fact around an entity, with the claim that says it has ended, if one does.
// name: timeline
MATCH (:Entity {namespace: $namespace, key: $key})-[r:!SAME_AS]-(:Entity)
WITH DISTINCT r ORDER BY r.valid_from DESC LIMIT $limit
WITH r, startNode(r) AS s, endNode(r) AS o
RETURN s.name AS source, toLower(type(r)) AS type, o.name AS target, r{.*} AS fact, COLLECT {
  WITH r, s, o WHERE r.valid_to IS NOT NULL
  UNWIND [s] + [(other:Entity)-[:SAME_AS]->(s) | other] AS name
  MATCH (name)<-[:SUBJECT]-(c:Claim {type: toLower(type(r))})-[:OBJECT]->(object)
  WHERE r.valid_to IN [c.time, c.since] AND coalesce(c.conflict, 'accepted') = 'accepted'
    AND (c.stance = 'ended_unnamed' OR c.stance = 'ended' AND coalesce(object.same_as, object.key) = o.key)
  MATCH (n:Note)-[:STATES]->(c)
  RETURN c{.type, .time, .quote, .reader, .confidence, source: s.name, target: o.name, note_id: n.id, ends: true} LIMIT 1
}[0] AS ended_by

// name: rejected_about
MATCH (e:Entity {namespace: $namespace, key: $key})
UNWIND [e] + [(other:Entity)-[:SAME_AS]->(e) | other] AS name
MATCH (name)<-[:SUBJECT|OBJECT]-(c:Claim {conflict: 'rejected'})
WITH DISTINCT c ORDER BY c.updated_at DESC, c.id LIMIT $limit
MATCH (n:Note)-[:STATES]->(c), (s)<-[:SUBJECT]-(c)-[:OBJECT]->(o)
RETURN c{
  .id, .type, .time, .quote, .reader, .confidence, source: s.name, target: o.name, note_id: n.id,
  ends: coalesce(c.stance, '') STARTS WITH 'ended'
} AS claim

// name: disputed
MATCH (:Note {namespace: $namespace, id: $id})-[:STATES]->(c {generated: false}), (s)<-[:SUBJECT]-(c)-[:OBJECT]->(o)
WHERE c.conflict IN ['pending', 'rejected']
RETURN [s.key, c.type, o.key] AS fact, c.conflict AS conflict
