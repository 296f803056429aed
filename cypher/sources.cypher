// What has been imported. Names and cursors are digests, counts and ids, never a note's text.

// name: cursors
UNWIND $names AS name
MATCH (s:Source {namespace: $namespace, name: name})
RETURN s.name AS name, s.cursor AS cursor

// name: save
UNWIND $rows AS row
MERGE (s:Source {namespace: $namespace, name: row.name})
SET s.cursor = row.cursor, s.read_at = $now
