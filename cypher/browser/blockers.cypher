// What is blocked now, by what, and who owns each blocker.
MATCH (blocker:Entity {namespace: $namespace})-[blocks:BLOCKS]->(blocked:Entity)
WHERE blocks.valid_from <= datetime() AND (blocks.valid_to IS NULL OR datetime() < blocks.valid_to)
OPTIONAL MATCH (blocker)-[owned:OWNED_BY|ASSIGNED_TO]->(owner:Entity)
WHERE owned.valid_from <= datetime() AND (owned.valid_to IS NULL OR datetime() < owned.valid_to)
RETURN blocker, blocks, blocked, owned, owner LIMIT 200
