// The facts that hold now.
MATCH (a:Entity {namespace: $namespace})-[fact]->(b:Entity)
WHERE fact.valid_from <= datetime() AND (fact.valid_to IS NULL OR datetime() < fact.valid_to)
RETURN a, fact, b LIMIT 200
