// One entity's current facts, with the notes behind them.
// Put a name between the quotes. Without one, this takes the entity that is mentioned most.
WITH '' AS name
MATCH (entity:Entity {namespace: $namespace})
WHERE name = '' OR toLower(entity.name) = toLower(name)
WITH entity ORDER BY COUNT { (entity)<-[:MENTIONS]-() } DESC, entity.name LIMIT 1
MATCH (entity)-[fact]-(other:Entity)
WHERE fact.valid_from <= datetime() AND (fact.valid_to IS NULL OR datetime() < fact.valid_to)
OPTIONAL MATCH (note:Note)-[mention:MENTIONS]->(other) WHERE note.id IN fact.note_ids
RETURN entity, fact, other, mention, note LIMIT 100
