// One conversation, turn by turn, with the entities that it mentions.
// Put a session between the quotes. Without one, this takes the latest.
WITH '' AS name
MATCH (latest:Note {namespace: $namespace, layer: 'message'})
WHERE latest.session <> '' AND name IN ['', latest.session]
WITH latest ORDER BY latest.time DESC LIMIT 1
MATCH (turn:Note {namespace: $namespace, session: latest.session, layer: 'message'})
WITH turn ORDER BY turn.position DESC LIMIT 50
OPTIONAL MATCH (turn)-[edge:NEXT|MENTIONS]->(other)
RETURN turn, edge, other ORDER BY turn.position
