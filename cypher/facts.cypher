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
RETURN scope.subject AS subject,
  COLLECT {
    UNWIND names AS name
    MATCH (name)<-[:SUBJECT]-(c:Claim)-[:OBJECT]->(object:Entity)
    WITH c, coalesce(object.same_as, object.key) AS target
    WHERE (scope.targets IS NULL OR target IN scope.targets OR c.type IN $rivalrous)
      AND coalesce(c.conflict, '') <> 'rejected'
    MATCH (n:Note)-[:STATES]->(c)
    RETURN c{
      .id, .type, .time, .valid_to, .sequence, .accepted, .generated, .conflict, .rival_id, target,
      note_id: n.id, note_until: n.until
    }
  } AS claims,
  COLLECT {
    UNWIND names AS name
    UNWIND $endings AS rule
    MATCH (name)<-[:$(rule.edge)]-(c:Claim {type: rule.type})<-[:STATES]-(n:Note)
    WHERE (c.conflict IS NULL OR c.conflict = 'accepted')
      AND n.until > c.time AND (c.valid_to IS NULL OR c.valid_to > c.time)
    RETURN {type: rule.ends, time: c.time}
  } AS endings

// name: clear_edges
UNWIND $scopes AS scope
MATCH (:Entity {namespace: $namespace, key: scope.subject})-[r]->(target:Entity)
WHERE NOT r:SAME_AS AND (scope.targets IS NULL OR target.key IN scope.targets OR toLower(type(r)) IN $rivalrous)
DELETE r

// name: add_edges
UNWIND $rows AS row
MATCH (source:Entity {namespace: $namespace, key: row.source})
MATCH (target:Entity {namespace: $namespace, key: row.target})
CREATE (source)-[r:$(row.type)]->(target) SET r = row.properties
RETURN count(r) AS written

// name: mark_conflicts
UNWIND $rows AS row
MATCH (c:Claim {namespace: $namespace, id: row.id})
SET c.conflict = row.conflict, c.rival_id = row.rival_id, c.updated_at = $now
