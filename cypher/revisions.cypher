// What a note held before each change.

// name: add
UNWIND $rows AS row
MATCH (n:Note {namespace: $namespace, id: row.id})
CREATE (n)-[:HAD]->(r:Revision {namespace: $namespace, replaced_at: $now}) SET r += row.properties
RETURN count(r) AS written

// name: of_note
MATCH (:Note {namespace: $namespace, id: $id})-[:HAD]->(r)
RETURN properties(r) AS revision ORDER BY r.version DESC
