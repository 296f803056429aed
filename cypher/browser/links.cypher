// The latest notes, with their links to other notes and the entities that they share.
MATCH (note:Note {namespace: $namespace}) WHERE note.until > datetime()
WITH note ORDER BY note.time DESC LIMIT 40
MATCH (note)-[link]->(other:Note|Entity)
WHERE other:Note OR COUNT { (other)<-[:MENTIONS]-() } > 1
RETURN note, link, other LIMIT 200
