// API keys. Only a key's hash is stored.

// name: create
MERGE (k:ApiKey {id: $key.id}) SET k = $key

// name: with_hash
MATCH (k:ApiKey {hash: $hash}) RETURN properties(k) AS key

// name: page
MATCH (k:ApiKey) WHERE k.id > $after
RETURN properties(k) AS key ORDER BY k.id LIMIT $limit

// name: delete
MATCH (k:ApiKey {id: $id})
WITH k, properties(k) AS key
DELETE k
RETURN key
