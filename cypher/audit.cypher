// The audit log. An entry holds ids and counts, never users' text.

// name: record
// Most writes end here, so this also saves the last number that they used.
MATCH (n:Namespace {name: $namespace}) SET n.sequence = $sequence
WITH n
UNWIND $rows AS row
CREATE (m:Mutation {namespace: $namespace, at: $now}) SET m += row

// name: page
MATCH (m:Mutation {namespace: $namespace})
WHERE m.sequence < $before AND ($id IS NULL OR $id IN m.ids OR $erased_id IN m.ids)
RETURN m{.sequence, .at, .actor, .action, .ids} AS entry ORDER BY m.namespace DESC, m.sequence DESC LIMIT $limit
