// Notes that expire. Few have the property, so its index is small.

// name: first
MATCH (n:Note) USING INDEX SEEK n:Note(expires_at) WHERE n.expires_at <= $until
RETURN n.namespace AS namespace, min(n.expires_at) AS first

// name: expired
MATCH (n:Note) USING INDEX SEEK n:Note(expires_at) WHERE n.expires_at <= $until AND n.namespace = $namespace
RETURN n.id AS id LIMIT $limit
