// The facts that were read from plain text: a table of the words that state each, its reader, and how sure it was.
MATCH (a:Entity {namespace: $namespace})-[fact]->(b:Entity) WHERE fact.quote IS NOT NULL
RETURN a.name AS subject, toLower(type(fact)) AS relation, b.name AS object, fact.quote AS words,
  fact.reader AS reader, fact.confidence AS confidence, toString(date(fact.valid_from)) AS since,
  toString(date(fact.valid_to)) AS until, fact.note_ids AS notes
ORDER BY confidence LIMIT 200
