// Erasing. Each query leaves no property behind that held the erased words.

// name: with_derived
UNWIND $ids AS id
MATCH (:Note {namespace: $namespace, id: id})<-[:DERIVED_FROM]-{0,4}(n:Note)
RETURN DISTINCT n.id AS id

// name: made_from
MATCH (:Note {namespace: $namespace, id: $id}) (()<-[:DERIVED_FROM]-(made WHERE made.made_by IS NOT NULL)){1,4} (n)
RETURN DISTINCT n.id AS id

// The turns that stay on either side of each run of erased turns.
// name: gap_edges
UNWIND $ids AS id
MATCH (n:Note {namespace: $namespace, id: id})-[:NEXT]-(kept) WHERE NOT kept.id IN $ids
RETURN kept.id AS id, kept.session AS session, kept.position AS position, kept.position < n.position AS before
ORDER BY session, position, before

// name: notes
UNWIND $ids AS id
MATCH (n:Note {namespace: $namespace, id: id})
WITH n, id, n.hits > 0 AND n.key IS NOT NULL AS repeated, n.session AS session, COUNT { (n)-[:HAD]->() } AS revisions
CALL (n) { MATCH (n)-[:HAS_PASSAGE|HAD]->(part) DETACH DELETE part }
DETACH DELETE n
RETURN count(*) AS notes, sum(revisions) AS revisions, collect(DISTINCT session) AS sessions,
  collect(CASE WHEN repeated THEN id END) AS repeated

// name: empty_sessions
UNWIND $sessions AS name
MATCH (s:Session {namespace: $namespace, name: name})
WHERE NOT EXISTS { MATCH (n:Note {namespace: $namespace, session: name}) WHERE n.position >= 0 }
DELETE s

// name: mentioning
UNWIND $keys AS key
MATCH (:Entity {namespace: $namespace, key: key})<-[:MENTIONS]-(n)
RETURN DISTINCT n.id AS id

// A scan, because a name can also stand in metadata or in an old revision, which no index covers.
// Text that is not ASCII may fold to anything, so it is always a suspect.
// name: suspects
RETURN COLLECT {
  MATCH (n:Note {namespace: $namespace}) WHERE n.id IS NOT NULL AND EXISTS {
    UNWIND [n] + [(n)-[:HAD]->(r) | r] AS holder
    UNWIND $fields AS field
    UNWIND holder[field] AS value
    WITH toLower(toString(value)) AS text
    WHERE NOT text =~ '\\p{ASCII}*' OR any(word IN $words WHERE text CONTAINS word)
    RETURN text
  }
  RETURN [n.id, EXISTS { (n)-[:HAD]->() }]
} AS notes, COLLECT {
  MATCH (e:Entity {namespace: $namespace})
  WHERE e.key IS NOT NULL AND any(word IN $words WHERE e.key CONTAINS word)
  RETURN [e.key, e.name]
} AS entities, COLLECT {
  MATCH (m:Mutation {namespace: $namespace}) WHERE m.sequence IS NOT NULL
  UNWIND m.ids AS id
  WITH DISTINCT id WHERE NOT id =~ '\\p{ASCII}*' OR any(word IN $words WHERE toLower(id) CONTAINS word)
  RETURN id
} AS logged_ids

// name: revisions
MATCH (:Note {namespace: $namespace, id: $id})-[:HAD]->(r)
SET r.content = coalesce($contents[toString(r.version)], r.content)
WITH r
CALL (r) {
  WITH r WHERE r.version IN $blanked
  REMOVE r.generated_keywords, r.generated_tags, r.generated_context, r.generated_entities,
    r.generated_sources, r.generated_by
}
WITH r WHERE r.version IN $gone DETACH DELETE r

// A namespace goes in batches. Entities go before notes, so that no edge outlives its evidence.
// name: namespace_batch
CALL () {
  MATCH (x:Job {namespace: $namespace}) WHERE x.id IS NOT NULL RETURN x
  UNION ALL MATCH (x:Entity {namespace: $namespace}) WHERE x.key IS NOT NULL RETURN x
  UNION ALL MATCH (x:Claim {namespace: $namespace}) WHERE x.id IS NOT NULL RETURN x
  UNION ALL MATCH (x:Note {namespace: $namespace}) WHERE x.id IS NOT NULL RETURN x
  UNION ALL MATCH (x:Session {namespace: $namespace}) WHERE x.name IS NOT NULL RETURN x
  UNION ALL MATCH (x:Source {namespace: $namespace}) WHERE x.name IS NOT NULL RETURN x
  UNION ALL MATCH (x:Mutation {namespace: $namespace}) WHERE x.sequence IS NOT NULL RETURN x
}
WITH x LIMIT $limit
WITH x, x:Note AS note, x:Entity AS entity, x:Claim AS claim, COUNT { (x)-[:HAD]->() } AS revisions
CALL (x) { MATCH (x)-[:HAS_PASSAGE|HAD]->(part) DETACH DELETE part }
DETACH DELETE x
RETURN count(*) AS nodes, sum(toInteger(note)) AS notes, sum(toInteger(entity)) AS entities,
  sum(toInteger(claim)) AS claims, sum(revisions) AS revisions

// name: namespace
MATCH (n:Namespace {name: $namespace}) DELETE n

// name: mask_ids
CALL () {
  MATCH (m:Mutation {namespace: $namespace})
  WHERE m.sequence IS NOT NULL AND any(id IN m.ids WHERE $masks[id] IS NOT NULL)
  SET m.ids = [id IN m.ids | coalesce($masks[id], id)]
}
MATCH (s:Source {namespace: $namespace}) WHERE s.name STARTS WITH 'note:' AND $masks[s.cursor] IS NOT NULL
SET s.cursor = $masks[s.cursor]

// name: further_keys
MATCH (s:Source {namespace: $namespace}) WHERE s.name STARTS WITH 'key:' AND s.cursor IN $ids DELETE s
