// What the describe, link and evolve steps read and write, and the lineage of what they generate.

// name: turns_before
UNWIND $ids AS id
MATCH (n:Note {namespace: $namespace, id: id})
RETURN id, COLLECT {
  MATCH (earlier:Note)-[:NEXT]->{1,2}(n) RETURN earlier.id ORDER BY earlier.position
} AS earlier

// name: near_notes
UNWIND $ids AS id
MATCH (n:Note {namespace: $namespace, id: id}) WHERE n.embedding_SLOT IS NOT NULL
MATCH (unit:Note|Passage)
SEARCH unit IN (
  VECTOR INDEX note_vector_SLOT FOR n.embedding_SLOT WHERE unit.namespace = $namespace LIMIT $limit
) SCORE AS score
WITH n, unit, score
WHERE coalesce(unit.note_id, unit.id) <> n.id AND unit.until > $horizon AND score >= $least_score
RETURN n.id AS id, collect([coalesce(unit.note_id, unit.id), 2 * score - 1]) AS near

// A generated link is the only kind that has `made_for`.
// name: links
UNWIND $ids AS id
MATCH (n:Note {namespace: $namespace, id: id})
RETURN id, COLLECT {
  MATCH (n)-[r]-(other:Note) WHERE r.made_for IS NOT NULL
  RETURN other.id ORDER BY r.strength DESC, other.sequence DESC LIMIT $limit
} AS linked

// name: unlink
UNWIND $ids AS id
MATCH (:Note {namespace: $namespace, id: id})-[r]-(:Note) WHERE r.made_for = id
WITH DISTINCT r DELETE r

// Two notes have at most one generated link, and a model's replaces a keyless one.
// Planned on a store with no edges yet, a plain pattern here would scan all edges for each row. A path cannot.
// name: link
UNWIND $rows AS row
MATCH (newer:Note {namespace: $namespace, id: row.newer})
MATCH (older:Note {namespace: $namespace, id: row.older})
CALL (newer, older, row) {
  WITH newer, older WHERE row.properties.by <> 'keyless'
  MATCH (newer)-[old*1]-(older) WHERE old[0].made_for IS NOT NULL DELETE old[0]
}
WITH newer, older, row WHERE NOT EXISTS { (newer)-[old*1]-(older) WHERE old[0].made_for IS NOT NULL }
CREATE (newer)-[r:$(row.type)]->(older) SET r = row.properties

// name: record_lineage
UNWIND $pairs AS pair
MATCH (n:Note {namespace: $namespace, id: pair[0]})
MATCH (source:Note {namespace: $namespace, id: pair[1]})
MERGE (n)-[:SHAPED_BY]->(source)

// Removes what was generated from these notes, or for them, except for other notes' current attributes.
// name: drop_lineage
UNWIND $ids AS id
MATCH (source:Note {namespace: $namespace, id: id})
CALL (source) { MATCH (source)-[r]-(:Note) WHERE r.made_for IS NOT NULL DELETE r }
MATCH (n:Note)-[shaped:SHAPED_BY]->(source)
CALL (n, shaped, id) { WITH n WHERE NOT EXISTS { (n)-[:STATES]->(c) WHERE id IN c.sources } DELETE shaped }
WITH source, n
CALL (source, n) {
  MATCH (n)-[r]-(:Note) WHERE source.id IN r.sources DELETE r RETURN count(r) AS links
}
CALL (source, n) {
  MATCH (n)-[:HAD]->(r) WHERE source.id IN r.evidence SET r.evidence = [id IN r.evidence WHERE id <> source.id]
}
CALL (source, n) {
  MATCH (n)-[:HAD]->(r) WHERE source.id IN r.generated_sources
  // A revision that also holds a user's earlier words keeps those.
  REMOVE r.generated_keywords, r.generated_tags, r.generated_context, r.generated_entities,
    r.generated_sources, r.generated_by
  WITH r WHERE r.cause IN ['describe', 'evolve'] DETACH DELETE r
}
WITH n, source.id IN coalesce(n.generated_sources, []) AS attributes, links WHERE attributes OR links > 0
RETURN DISTINCT n.id AS id

// name: drop_attribute_vectors
UNWIND $ids AS id
MATCH (:Note {namespace: $namespace, id: id})-[:HAS_PASSAGE]->(p) WHERE p.start IS NULL DETACH DELETE p

// name: parts_without_vectors
MATCH (:Note {namespace: $namespace, id: $id})-[:HAS_PASSAGE]->(p)
WHERE p.embedding_SLOT IS NULL AND p.start IS NOT NULL
RETURN p.start AS start, p.end AS end ORDER BY start LIMIT $limit

// name: progress
LET after = datetime($time)
MATCH (n:Note {namespace: $namespace}) USING INDEX SEEK n:Note(namespace, time)
WHERE n.time >= after AND (n.time > after OR n.id > $id) AND n.superseded_by IS NULL
WITH n ORDER BY n.namespace, n.time, n.id LIMIT $limit
RETURN n{
  .id, .speaker, .role, .generated_by, .read_by, time: toString(n.time), characters: size(n.content),
  is_plain: n.relations IS NULL AND n.made_by IS NULL
} AS note

// name: count_tokens
MATCH (n:Namespace {name: $namespace})
SET n.llm_calls = coalesce(n.llm_calls, 0) + $calls,
  n.prompt_tokens = coalesce(n.prompt_tokens, 0) + $prompt_tokens,
  n.completion_tokens = coalesce(n.completion_tokens, 0) + $completion_tokens
