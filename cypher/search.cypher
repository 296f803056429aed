// A search asks by words while its query is being embedded, and then by meaning. If the query calls for it, a
// third round trip follows the graph. Each returns only the notes that the ones before have not.
// Times arrive as text, which the driver sends many times faster.
// `$varying` holds what may be empty or null. Each mix of those as parameters would be planned anew, for seconds.

// The best `matches` of some words. Lucene can skip the poor ones only if the query has nothing else in it. So where one
// large namespace is much of the store, the whole store is asked `first`. A namespace's sequence counts its notes a few times.
// part: matching
CALL () { MATCH (n:Note) RETURN count(n) AS stored }
CALL (stored) {
  UNWIND $varying.words AS words
  LET text = CASE
    WHEN stored >= $large AND EXISTS { MATCH (s:Namespace {name: $namespace}) WHERE s.sequence >= stored / 2 }
    THEN words.anywhere ELSE words.here
  END
  CALL db.index.fulltext.queryNodes('note_text', text, {limit: $scan}) YIELD node
  RETURN collect(node) AS first, collect(text <> words.here)[0] AS is_wide
}
LET passing = COLLECT {
  UNWIND first AS n
  WITH n WHERE (NOT is_wide OR n.namespace = $namespace) AND n.until > current_at AND (NOT $timed OR since <= n.time <= until)
  RETURN n LIMIT $k
}
// Full text cannot filter by time, so it may have to hand over all its matches, best first.
CALL (first, passing, is_wide, since, until, current_at) {
  UNWIND [words IN $varying.words WHERE (is_wide OR $timed) AND size(first) = $scan AND size(passing) < $k] AS words
  CALL db.index.fulltext.queryNodes('note_text', words.here, {limit: CASE WHEN $timed THEN 1000000000 ELSE $scan END})
  YIELD node AS n
  WITH n WHERE n.until > current_at AND since <= n.time <= until LIMIT $k
  RETURN collect(n) AS again
}
LET matches = CASE again WHEN [] THEN passing ELSE again END

// From `best`, the notes and passages that an index gave, to the turns around the first of them.
// part: around
CALL (best) {
  UNWIND best[..$seeds] AS unit
  WITH DISTINCT CASE WHEN unit:Note THEN unit ELSE [(n)-[:HAS_PASSAGE]->(unit) | n][0] END AS seed
  CALL (seed) {
    MATCH (seed)-[:NEXT]-(n) RETURN n
    UNION ALL
    MATCH (seed)-[:NEXT]->()-[:NEXT]->(n) RETURN n
  }
  RETURN collect(n) AS nearby
}

// From `units`, which are notes and passages, to the rows of both. Reading properties is much of a search's cost,
// so `card` holds all that only the service's own code changes.
// part: rows
LET parts = [unit IN units WHERE unit:Passage]
CALL (units, parts, until, facts_at) {
  CALL (units, parts) {
    UNWIND units AS n
    WITH DISTINCT n WHERE n:Note AND NOT n.id IN $varying.fetched
    RETURN n
    UNION
    UNWIND parts AS p
    MATCH (n)-[:HAS_PASSAGE]->(p) RETURN n
  }
  WITH n, n.card AS card, n.content AS content, n.last_hit_at AS hit_at, n.superseded_by AS successor
  RETURN collect([
    card, left(content, $first_part),
    all(ranges IN $conditions WHERE any(token IN split(n.scope, ' ') WHERE any(r IN ranges WHERE r[0] <= token <= r[1]))),
    CASE WHEN hit_at IS NOT NULL THEN [n.hits, toString(hit_at)] END,
    CASE WHEN successor IS NOT NULL THEN [successor, toString(n.until)] END,
    COLLECT {
      MATCH (n)-[:STATES]->(c) WHERE c.time <= until AND coalesce(c.conflict, 'accepted') = 'accepted'
      MATCH (s)<-[:SUBJECT]-(c)-[:OBJECT]->(o)
      RETURN [s.name, c.type, o.name, coalesce(c.ended_at <= facts_at, false), c.quote] LIMIT $claims
    },
    [
      p IN [p IN parts WHERE p.note_id = n.id | [p.start, p.end, p.terms, p.traits]] |
      p + [CASE WHEN p[1] > p[0] THEN substring(content, p[0], p[1] - p[0]) END]
    ]
  ]) AS notes
}

// name: by_words
LET since = datetime($since), until = datetime($until), current_at = datetime($current_at),
  facts_at = datetime($facts_at)

// use: matching
LET best = matches
// A superseded note among the very best is no hit, but leads to the note that replaced it.
LET superseded = [n IN first[..$superseded] WHERE n.until <= current_at AND n.namespace = $namespace]
// use: around
LET named = COLLECT { UNWIND $varying.ids AS id MATCH (n:Note {namespace: $namespace, id: id}) RETURN n }
LET units = best + [n IN superseded WHERE n:Note] + nearby + named
// use: rows
RETURN notes, [unit IN best[..$compared] | elementId(unit)] AS leading,
  [unit IN superseded + parts | elementId(unit)] AS further,
  [unit IN best WHERE $explain | coalesce(unit.note_id, unit.id)] AS ranks

// name: by_meaning
LET since = datetime($since), until = datetime($until), current_at = datetime($current_at),
  facts_at = datetime($facts_at)

// 1. By the query's vector, and by each aim: where the answers to such a question lie, or what bears on such a request.
// Filters apply inside the index, before the top k. Only one of the three branches has rows.
CALL (since, until, current_at) {
  UNWIND [$vector] + $aims AS sought
  CALL (sought, since, until, current_at) {
    CALL (sought, since, until, current_at) {
      UNWIND $varying.unfiltered AS probe
      MATCH (n:Note|Passage)
      SEARCH n IN (
        VECTOR INDEX note_vector_SLOT FOR sought
        WHERE n.namespace = $namespace AND n.until > current_at LIMIT $k
      ) SCORE AS score
      RETURN n, score
      UNION ALL
      UNWIND $varying.probes AS probe
      MATCH (n:Note|Passage)
      SEARCH n IN (
        VECTOR INDEX note_vector_SLOT FOR sought
        WHERE n.namespace = $namespace AND n.until > current_at AND n.time >= since AND n.time <= until
          AND n.layer IN $layers AND n.type >= probe.type[0] AND n.type < probe.type[1]
          AND n.speaker >= probe.speaker[0] AND n.speaker < probe.speaker[1]
          AND n.session >= probe.session[0] AND n.session < probe.session[1]
        LIMIT $k
      ) SCORE AS score
      RETURN n, score
      UNION ALL
      // A vector index cannot filter by tags or metadata. If many notes match, enough of the nearest usually do.
      // Otherwise all that match are compared one by one, so that a rare one is found.
      UNWIND $varying.narrow AS scope
      CALL (scope, sought, since, until, current_at) {
        CALL db.index.fulltext.queryNodes('note_text', scope, {limit: $many}) YIELD node
        WITH count(*) AS matches WHERE matches = $many
        MATCH (n:Note|Passage)
        SEARCH n IN (
          VECTOR INDEX note_vector_SLOT FOR sought
          WHERE n.namespace = $namespace AND n.until > current_at AND n.time >= since AND n.time <= until
          LIMIT $many
        ) SCORE AS score
        WITH n, score WHERE ($varying.excluded IS NULL OR n.session <> $varying.excluded)
          AND all(ranges IN $conditions WHERE any(token IN split(n.scope, ' ') WHERE any(r IN ranges WHERE r[0] <= token <= r[1])))
        RETURN collect([n, score]) AS near
      }
      CALL (scope, near, sought, since, until, current_at) {
        UNWIND CASE WHEN size(near) >= $k THEN near ELSE [] END AS pair
        RETURN pair[0] AS n, pair[1] AS score
        UNION ALL
        WITH scope WHERE size(near) < $k
        CALL db.index.fulltext.queryNodes('note_text', scope) YIELD node AS n
        WITH n WHERE n.until > current_at AND since <= n.time <= until AND n.embedding_SLOT IS NOT NULL
        RETURN n, vector.similarity.cosine(n.embedding_SLOT, sought) AS score
      }
      RETURN n, score
    }
    WITH n, score ORDER BY score DESC LIMIT $k
    RETURN collect([n, score]) AS pairs
  }
  RETURN collect(pairs) AS nearest
}
LET scored = coalesce(nearest[0], []), aimed = [pairs IN nearest[1..] | pairs[..$most_aimed]]
LET best = [pair IN scored | pair[0]], by_aim = reduce(units = [], pairs IN aimed | units + [p IN pairs | p[0]])

// 2. By the words that answers to such a query tend to have.
// use: matching
LET by_expectation = matches[..$most_aimed]
// use: around
LET units = best + by_aim + by_expectation + nearby
// use: rows

// 3. Of what words have found, only the best have their vectors read. An element id may since have gone to another node.
CALL () {
  UNWIND $varying.leading + $varying.further AS id
  MATCH (unit) WHERE elementId(unit) = id AND unit.namespace = $namespace
  RETURN collect(CASE WHEN id IN $varying.leading THEN unit END) AS leading, collect(unit) AS worded
}
LET compared = [unit IN worded + by_aim + parts WHERE NOT unit IN best]
RETURN notes, scored[-1][1] AS least_score,
  [
    pairs IN [scored + [n IN compared | [n, vector.similarity.cosine(n.embedding_SLOT, $vector)]]] + [
      at IN range(0, size(aimed) - 1) | aimed[at] + [
        n IN best[..$compared] + leading WHERE NOT n IN by_aim |
        [n, vector.similarity.cosine(n.embedding_SLOT, $aims[at])]
      ]
    ] | [
      pair IN pairs |
      CASE WHEN pair[0]:Note THEN [pair[0].id, 0, pair[1]] ELSE [pair[0].note_id, pair[0].start, pair[1]] END
    ]
  ] AS scores,
  [unit IN best WHERE $explain | coalesce(unit.note_id, unit.id)] AS ranks

// name: follow
LET until = datetime($until), current_at = datetime($current_at), facts_at = datetime($facts_at)

// 1. Bridges: from the best hits through a rare entity, a name that heads other notes, or a link.
// One counts for more the fewer notes share it, and the more of the query's open terms the far note has.
CALL (until, current_at) {
  UNWIND $seeds AS seed
  MATCH (origin:Note {namespace: $namespace, id: seed.id})
  CALL (origin, seed) {
    MATCH (origin)-[:MENTIONS]->(e) WHERE NOT e.key IN $varying.asked
    WITH e, COUNT { (e)<-[:MENTIONS]-() } - 1 AS shared_by WHERE 0 < shared_by < $hub
    MATCH (e)<-[:MENTIONS]-(n)
    RETURN n, 'MENTIONS' AS edge, e.name AS name, shared_by
    UNION ALL
    UNWIND seed.names AS key
    CALL (key) {
      MATCH (n:Note {namespace: $namespace, heading: key}) WITH n LIMIT $hub RETURN collect(n) AS headed
    }
    UNWIND headed AS n
    RETURN n, 'HEADS' AS edge, key AS name, size(headed) AS shared_by
    UNION ALL
    MATCH (origin)-[r:!NEXT&!SHAPED_BY&!HAS_PASSAGE&!MENTIONS&!STATES&!HAD]-(n:Note)
    RETURN n, type(r) AS edge, null AS name,
      CASE WHEN r:RELATED_TO THEN $vague_link ELSE $links END AS shared_by LIMIT $links
  }
  WITH seed, n, edge, name, shared_by WHERE n <> origin
  WITH seed, n, edge, name, shared_by, ' ' + n.terms + ' ' AS terms
  WITH seed, n, edge, name, seed.weight * sqrt(1 - log(shared_by) / log(2 * $hub)) * reduce(
    worth = CASE edge WHEN 'HEADS' THEN $heading_worth ELSE $plain_worth END,
    term IN seed.open | worth + CASE WHEN terms CONTAINS term[0] THEN term[1] ELSE 0 END
  ) AS strength
  WHERE strength >= $least_bridge
  ORDER BY strength DESC, n.id LIMIT $bridges
  RETURN collect(n) AS bridged, collect([n.id, strength, edge, seed.id, name]) AS bridges
}

// 2. Chains of one or two facts of the types that the query needs, from the entities that it names.
// Each type has a cap of its own, so that no number of tastes hides an allergy.
CALL (facts_at) {
  UNWIND $varying.roots AS key
  MATCH (named:Entity {namespace: $namespace, key: key})
  WITH coalesce([(named)-[:SAME_AS]->(root) | root][0], named) AS root, collect(key) AS keys LIMIT $most_roots
  UNWIND $varying.types AS type
  CALL (root, type, facts_at) {
    MATCH (root)-[first:$(type)]-(middle:Entity)
    WHERE ($ended_too OR first.valid_to IS NULL OR first.valid_to > facts_at)
      AND (first.valid_from <= facts_at OR $present AND NOT first.takes_over)
    RETURN first, middle LIMIT $per_type
  }
  CALL (root, first, middle, facts_at) {
    RETURN [first] AS chain
    UNION ALL
    MATCH (middle)-[second:$any($varying.types)]-(far:Entity)
    // Not back along the same type, to all who live in the same town.
    WHERE far <> root AND (type(second) <> type(first) OR (startNode(second) = middle) = (startNode(first) = root))
      AND (second.valid_to IS NULL OR second.valid_to > facts_at)
      AND (second.valid_from <= facts_at OR $present AND NOT second.takes_over)
    RETURN [first, second] AS chain LIMIT $per_type
  }
  WITH keys, chain LIMIT $chains
  RETURN collect([keys, [r IN chain | [
    startNode(r).name, toLower(type(r)), endNode(r).name, toString(r.valid_from), toString(r.valid_to), r.note_ids,
    r{.quote, .reader, .confidence}
  ]]]) AS chains, collect(chain[-1].note_ids[0]) + collect(chain[-1].note_ids[-1]) AS stating
}

// 3. What replaced a hit: the note that superseded it, that says what holds now, or that ended its fact.
CALL (until, current_at, facts_at) {
  UNWIND $varying.outdated AS id
  MATCH (old:Note {namespace: $namespace, id: id})
  CALL (old, until, current_at, facts_at) {
    WITH old WHERE old.until <= current_at
    MATCH (old)<-[:SUPERSEDES]-{1,20}(n) WHERE n.until > current_at
    RETURN n, null AS relation, null AS target LIMIT 1
    UNION ALL
    MATCH (old)-[:STATES]->(c) WHERE c.ended_at <= facts_at
    WITH c LIMIT $per_type
    MATCH (named)<-[:SUBJECT]-(c)-[:OBJECT]->(object)
    WITH c, object, coalesce([(named)-[:SAME_AS]->(root) | root][0], named) AS root
    CALL (old, c, root, until, facts_at) {
      UNWIND [root] + [(other:Entity)-[:SAME_AS]->(root) | other] AS name
      MATCH (name)<-[side:SUBJECT|OBJECT]-(d)
      WITH d, side:SUBJECT AND d.type = c.type AS alike LIMIT $scan
      WITH d, alike WHERE c.time <= d.time <= until AND coalesce(d.conflict, 'accepted') = 'accepted'
        AND NOT coalesce(d.ended_at <= facts_at, false)
        AND (c.ended_at IN [d.time, d.since, d.valid_to] OR alike AND c.type IN $varying.single AND d.time >= c.ended_at)
      MATCH (n:Note)-[:STATES]->(d) WHERE n <> old
      RETURN n ORDER BY alike DESC, coalesce(d.stance, '') STARTS WITH 'ended', d.time LIMIT 1
    }
    RETURN n, c.type AS relation, object.name AS target
  }
  RETURN collect(n) AS replacing, collect([n.id, id, relation, target]) AS replacements
}

// 4. The notes that all this has reached.
LET stated = COLLECT { UNWIND stating AS id MATCH (n:Note {namespace: $namespace, id: id}) RETURN n }
LET units = COLLECT { UNWIND bridged + stated + replacing AS n RETURN DISTINCT n }
// use: rows
RETURN notes, bridges, chains, replacements,
  [n IN units WHERE NOT n.id IN $varying.compared | [n.id, 0, vector.similarity.cosine(n.embedding_SLOT, $vector)]] AS scores

// The facts about the entities that a query names: those that callers supplied, to two hops, and a few that were read.
// name: facts_around
LET at = datetime($facts_at)
UNWIND $varying.keys AS key
MATCH (named:Entity {namespace: $namespace, key: key})
WITH named, at ORDER BY size(key) DESC, key
WITH coalesce([(named)-[:SAME_AS]->(root) | root][0], named) AS root, at, collect(named.name) AS names LIMIT $most_roots
CALL (root, at) {
  MATCH (root)-[r:!SAME_AS&!MENTIONS&!SUBJECT&!OBJECT]-(:Entity)
  WHERE (r.valid_to IS NULL OR r.valid_to > at) AND (r.valid_from <= at OR $present AND NOT r.takes_over)
  WITH r LIMIT $limit
  RETURN collect(r) AS near
}
CALL (root, near, at) {
  UNWIND near AS first
  WITH DISTINCT CASE startNode(first) WHEN root THEN endNode(first) ELSE startNode(first) END AS middle
  MATCH (middle)-[r:!SAME_AS&!MENTIONS&!SUBJECT&!OBJECT]-(other:Entity) WHERE other <> root
  WITH r LIMIT $scan
  WITH r WHERE r.quote IS NULL
    AND (r.valid_to IS NULL OR r.valid_to > at) AND (r.valid_from <= at OR $present AND NOT r.takes_over)
  WITH DISTINCT r LIMIT $limit
  RETURN collect(r) AS far
}
RETURN names, [
  facts IN [[r IN near WHERE r.quote IS NULL], far, [r IN near WHERE r.quote IS NOT NULL][..$read]] | [r IN facts | [
    startNode(r).name, toLower(type(r)), endNode(r).name, toString(r.valid_from), toString(r.valid_to), r.note_ids,
    r{.quote, .reader, .confidence}
  ]]
] AS facts
