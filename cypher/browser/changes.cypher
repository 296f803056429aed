// How facts changed: a table of those that have ended, and what took their place.
MATCH (subject:Entity {namespace: $namespace})-[old]->(before:Entity)
WHERE old.valid_to <= datetime()
OPTIONAL MATCH (subject)-[new]->(after:Entity)
WHERE type(new) = type(old) AND new.valid_from = old.valid_to
RETURN subject.name AS subject, toLower(type(old)) AS relation, before.name AS was,
  toString(date(old.valid_from)) AS since, toString(date(old.valid_to)) AS until, after.name AS became,
  old.note_ids + coalesce(new.note_ids, []) AS notes
ORDER BY until DESC LIMIT 200
