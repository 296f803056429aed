// What the readers of facts look up, and what they leave on a note.

// name: ties
UNWIND $keys AS key
MATCH (e:Entity {namespace: $namespace, key: key})
CALL (e) {
  MATCH (e)-[r:$any($types)]-(:Entity) WHERE r.valid_to IS NULL OR r.valid_to > $at
  RETURN r LIMIT $limit
}
WITH DISTINCT r, startNode(r) AS s, endNode(r) AS o
RETURN {
  source: s.name, source_type: s.type, relation: toLower(type(r)), target: o.name, target_type: o.type,
  quote: r.quote, note_id: r.note_ids[0], begun: r.valid_from <= $at
} AS tie

// name: named_in
UNWIND $keys AS key
MATCH (e:Entity {namespace: $namespace, key: key})
CALL (e) {
  MATCH (e)<-[m:MENTIONS]-(n) WHERE NOT m.generated OR n.speaker = e.name OR n.content CONTAINS m.name
  RETURN n LIMIT 1
}
RETURN key, n.id AS id

// name: merged_by
UNWIND $ids AS id
MATCH (:Note {namespace: $namespace, id: id})-[:MENTIONS]->(e {merged_by: id})
RETURN DISTINCT e.same_as AS root

// name: already_read
UNWIND $ids AS id
MATCH (n:Note {namespace: $namespace, id: id}) WHERE EXISTS { (n)-[:STATES]->({generated: true}) }
RETURN id

// A user's decision stays for as long as the words that it was about.
// name: forget
UNWIND $rows AS row
MATCH (n:Note {namespace: $namespace, id: row.id})
REMOVE n.read_by
WITH n, row
CALL (n) {
  MATCH (n)-[:STATES]->(c {generated: true})
  WHERE NOT coalesce(c.conflict, '') IN $kept OR NOT n.content CONTAINS c.quote
    OR any(source IN coalesce(c.sources, []) WHERE source IN $gone) AND EXISTS {
      (c)-[:SUBJECT|OBJECT]->(e) WHERE none(text IN [n.content] + $remaining WHERE toLower(text) CONTAINS toLower(e.name))
        AND e.name <> coalesce(n.speaker, 'user')
    }
  DETACH DELETE c
}
MATCH (n)-[m:MENTIONS {generated: true}]->(e)
WHERE NOT e.key IN row.described AND NOT EXISTS { (n)-[:STATES]->()-[:SUBJECT|OBJECT]->(e) }
  AND NOT ((coalesce(e.kept_apart, false) OR e.merged_into IS NOT NULL OR EXISTS { ()-[:SAME_AS]->(e) }) AND n.content CONTAINS m.name)
DELETE m
RETURN DISTINCT e.key AS key

// name: resting_on
UNWIND $ids AS id
MATCH (:Note {namespace: $namespace, id: id})<-[:SHAPED_BY]-(n)
WHERE EXISTS { (n)-[:STATES]->(c) WHERE id IN c.sources } OR EXISTS { (n)-[:MENTIONS]->({merged_by: n.id}) }
RETURN DISTINCT n.id AS id

// name: mark
MATCH (space:Namespace {name: $namespace})
SET space.facts_left_out = CASE $left_out WHEN 0 THEN space.facts_left_out ELSE coalesce(space.facts_left_out, 0) + $left_out END
WITH space
UNWIND $ids AS id
MATCH (n:Note {namespace: $namespace, id: id}) SET n.read_by = $reader

// name: of_note
MATCH (:Note {namespace: $namespace, id: $id})-[:STATES]->(c {generated: true}), (s)<-[:SUBJECT]-(c)-[:OBJECT]->(o)
RETURN c{
  .id, .type, .quote, .reader, .confidence, .conflict, source: s.name, target: o.name,
  ends: coalesce(c.stance, '') STARTS WITH 'ended'
} AS fact ORDER BY c.sequence LIMIT $limit

// An ending that names no target is about the fact that it ended, or waits to end.
// name: claims_of
MATCH (subject:Entity {namespace: $namespace, key: $source})
UNWIND [subject] + [(other:Entity)-[:SAME_AS]->(subject) | other] AS name
MATCH (name)<-[:SUBJECT]-(c:Claim {type: $type})-[:OBJECT]->(object)
WITH collect(c) AS every, collect(CASE coalesce(object.same_as, object.key) WHEN $target THEN c END) AS own
UNWIND every AS c
WITH c, own WHERE (c.generated OR $supplied) AND (coalesce(c.stance, '') STARTS WITH 'ended') = $ends AND (
  c IN own OR c.stance = 'ended_unnamed' AND any(held IN own WHERE held.ended_at IN [c.since, c.time] OR held.id = c.rival_id)
)
MATCH (n:Note)-[:STATES]->(c)
// A new partner ends the one before, by a claim of its own.
UNWIND [c] + [(n)-[:STATES]->(e {type: $type, stance: 'ended', quote: c.quote}) WHERE $either_way | e] AS claim
RETURN DISTINCT claim.id AS id, n.id AS note_id

// name: rejected_pairs
UNWIND $rows AS row
MATCH (c:Claim {namespace: $namespace, conflict: 'rejected'}), (s)<-[:SUBJECT]-(c)-[:OBJECT]->(o)
WHERE [coalesce(s.same_as, s.key), c.type, coalesce(o.same_as, o.key)] = row
RETURN DISTINCT row

// name: first_said
UNWIND $ids AS id
MATCH (n:Note {namespace: $namespace, id: id})-[:STATES]->(c {generated: true}), (s)<-[:SUBJECT]-(c)-[:OBJECT]->(o)
WHERE c.time = n.time AND coalesce(c.conflict, '') <> 'rejected'
RETURN id, s.key AS source, c.type AS type, o.key AS target,
  [coalesce(s.same_as, s.key), c.type, coalesce(o.same_as, o.key)] AS fact,
  c{.quote, .reader, .confidence, stance: coalesce(c.stance, 'holds'), sources: coalesce(c.sources, [])} AS evidence
ORDER BY c.sequence

// name: first_speakers
UNWIND ['message', 'event'] AS layer
CALL (layer) {
  MATCH (n:Note {namespace: $namespace, layer: layer}) USING INDEX SEEK n:Note(namespace, layer, sequence)
  WHERE n.sequence >= 0
  RETURN n ORDER BY n.namespace, n.layer, n.sequence LIMIT $limit
}
WITH n WHERE n.made_by IS NULL AND coalesce(n.role, 'user') = 'user'
WITH n ORDER BY n.sequence
RETURN n.speaker AS speaker, max(n.role) AS role, collect(n.id)[0] AS id, min(n.sequence) AS first ORDER BY first

// name: pinned_rules
MATCH (n:Note {namespace: $namespace, layer: 'rule'}) USING INDEX SEEK n:Note(namespace, layer, sequence)
WHERE n.sequence >= 0 AND n.pinned AND n.until > $at
RETURN n.id AS id, left(n.content, $characters) AS content ORDER BY n.namespace, n.layer, n.sequence LIMIT $limit

// name: mentioned
UNWIND $rows AS row
MATCH (n:Note {namespace: $namespace, id: row.note_id})
WHERE all(key IN row.keys WHERE EXISTS { MATCH (:Entity {namespace: $namespace, key: key}) })
RETURN count(n) AS found
