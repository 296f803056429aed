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
WITH n, n.session AS session, COUNT { (n)-[:HAD]->() } AS revisions
CALL (n) { MATCH (n)-[:HAS_PASSAGE|HAD]->(part) DETACH DELETE part }
DETACH DELETE n
RETURN count(*) AS notes, sum(revisions) AS revisions, collect(DISTINCT session) AS sessions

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
// name: holding_names
MATCH (n:Note {namespace: $namespace}) WHERE n.id IS NOT NULL
UNWIND [n] + [(n)-[:HAD]->(r) | r] AS holder
UNWIND [field IN $fields | holder[field]]
  // A note's own generated attributes go with their sources. A revision's may come from words since edited away.
  + CASE WHEN holder:Revision THEN [
    holder.generated_context, holder.generated_entities, holder.generated_keywords, holder.generated_tags
  ] ELSE [] END AS texts
UNWIND texts AS text
WITH n, holder, text WHERE any(name IN $names WHERE toLower(normalize(text, NFKC)) CONTAINS name)
RETURN n.id AS id, CASE WHEN holder:Revision THEN holder.version END AS revision, text

// name: revisions
UNWIND $rows AS row
MATCH (:Note {namespace: $namespace, id: row.id})-[:HAD]->(r {version: row.version}) DETACH DELETE r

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
