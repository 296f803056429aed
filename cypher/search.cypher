// Everything that one search needs, in one round trip and one row.

// name: candidates
// Times arrive as text, which the driver sends many times faster.
LET since = datetime($since), until = datetime($until), current_at = datetime($current_at),
  facts_at = datetime($facts_at)

// 1. By meaning. Filters apply inside the index, before the top k. Only one of the three branches has rows.
CALL (since, until, current_at) {
  CALL (since, until, current_at) {
    UNWIND $unfiltered AS probe
    MATCH (n:Note|Passage)
    SEARCH n IN (
      VECTOR INDEX note_vector_SLOT FOR $vector
      WHERE n.namespace = $namespace AND n.until > current_at LIMIT $k
    ) SCORE AS score
    RETURN n, score
    UNION ALL
    UNWIND $probes AS probe
    MATCH (n:Note|Passage)
    SEARCH n IN (
      VECTOR INDEX note_vector_SLOT FOR $vector
      WHERE n.namespace = $namespace AND n.until > current_at AND n.time >= since AND n.time <= until
        AND n.layer IN $layers AND n.type >= probe.type[0] AND n.type < probe.type[1]
        AND n.speaker >= probe.speaker[0] AND n.speaker < probe.speaker[1]
        AND n.session >= probe.session[0] AND n.session < probe.session[1]
      LIMIT $k
    ) SCORE AS score
    RETURN n, score
    UNION ALL
    // A vector index cannot filter on a list, so tagged notes are compared one by one.
    UNWIND $tagged AS scope
    CALL db.index.fulltext.queryNodes('note_text', scope) YIELD node AS n
    WITH n WHERE n.until > current_at AND since <= n.time <= until AND n.embedding_SLOT IS NOT NULL
    RETURN n, vector.similarity.cosine(n.embedding_SLOT, $vector) AS score
  }
  WITH n, score ORDER BY score DESC LIMIT $k
  RETURN collect(n) AS by_meaning, collect([n, score]) AS scored
}

// 2. By words.
CALL (since, until, current_at) {
  UNWIND $text AS text
  CALL db.index.fulltext.queryNodes('note_text', text, {limit: $scan}) YIELD node AS n
  WITH n WHERE n.until > current_at AND (NOT $timed OR since <= n.time <= until) LIMIT $k
  RETURN collect(n) AS by_words
}

// 3. The neighbourhood of the best of both: turns nearby, linked notes, and notes on the same rare entity.
CALL (by_meaning, by_words) {
  UNWIND by_meaning[..$seeds] + by_words[..$seeds] AS unit
  WITH DISTINCT CASE WHEN unit:Note THEN unit ELSE [(n)-[:HAS_PASSAGE]->(unit) | n][0] END AS seed
  CALL (seed) {
    MATCH (seed)-[:NEXT]-(n) RETURN n
    UNION ALL
    MATCH (seed)-[:NEXT]->()-[:NEXT]->(n) RETURN n
  }
  RETURN collect(n) AS nearby
}
CALL (by_meaning, by_words) {
  UNWIND by_meaning[..$link_seeds] + by_words[..$link_seeds] AS unit
  WITH DISTINCT CASE WHEN unit:Note THEN unit ELSE [(n)-[:HAS_PASSAGE]->(unit) | n][0] END AS seed
  CALL (seed) {
    MATCH (seed)-[r:!NEXT&!SHAPED_BY&!HAS_PASSAGE&!MENTIONS]-(n:Note)
    RETURN n, type(r) AS edge, null AS entity LIMIT $links
    UNION ALL
    MATCH (seed)-[:MENTIONS]->(e) WHERE COUNT { (e)<-[:MENTIONS]-() } <= $hub
    MATCH (e)<-[:MENTIONS]-(n) WHERE n <> seed
    RETURN n, 'MENTIONS' AS edge, e.name AS entity LIMIT $links
  }
  RETURN collect(n) AS linked, collect([n.id, edge, seed.id, entity]) AS edges
}

// 4. Each candidate once. Reading properties is most of this query's cost, so `card` holds all that only the
// service's own code changes, and only the best matches by words have their vectors read.
LET passages = [unit IN by_meaning + by_words WHERE unit:Passage]
LET named = COLLECT { UNWIND $ids AS id MATCH (n:Note {namespace: $namespace, id: id}) RETURN n }
LET others = by_words + nearby + linked + named + [p IN passages | [(n)-[:HAS_PASSAGE]->(p) | n][0]]
LET compared = [n IN by_words[..$compared] WHERE NOT n IN by_meaning |
  [n, vector.similarity.cosine(n.embedding_SLOT, $vector)]]
CALL (scored, compared, others, passages, until, facts_at) {
  UNWIND scored + compared + [n IN others | [n, null]] AS pair
  WITH pair[0] AS n, max(pair[1]) AS score WHERE n:Note
  WITH n, score, n.card AS card, n.content AS content, n.last_hit_at AS hit_at, n.superseded_by AS successor
  RETURN collect([
    card, left(content, $first_part), score,
    CASE WHEN hit_at IS NOT NULL THEN [n.hits, toString(hit_at)] END,
    CASE WHEN successor IS NOT NULL THEN [successor, toString(n.until)] END,
    CASE WHEN card CONTAINS '"relations":' THEN COLLECT {
      MATCH (n)-[:STATES]->(c {generated: false})-[:OBJECT]->(o) WHERE c.time <= until
      RETURN [c.type + o.id, c.ended_at <= facts_at]
    } END,
    CASE WHEN card CONTAINS '"first_part_end":' THEN [
      p IN [p IN passages WHERE p.note_id = n.id | [p.start, p.end]] WHERE p[1] > p[0] |
      [p[0], substring(content, p[0], p[1] - p[0])]
    ] END
  ]) AS notes
}
RETURN notes, edges, scored[-1][1] AS least_score,
  [p IN passages | p{
    .note_id, .start, .end, .terms, .traits, similarity: vector.similarity.cosine(p.embedding_SLOT, $vector)
  }] AS passages,
  [unit IN by_meaning WHERE $explain | coalesce(unit.note_id, unit.id)] AS by_meaning,
  [unit IN by_words WHERE $explain | coalesce(unit.note_id, unit.id)] AS by_words
